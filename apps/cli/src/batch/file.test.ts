import { join } from "node:path";
import { temporaryFolder, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { readBatchFile } from "./file.ts";

async function read(name, content, repo) {
  const folder = temporaryFolder();
  writeFiles(folder, { [name]: content, "services/api/README.md": "" });
  return { folder, ...(await readBatchFile(join(folder, name), repo)).request };
}

test.each([
  ["tasks.jsonl", '\ufeff{"task": "Café", "branch": null}\r\n\r\n{"task": "Two", "after": 0}'],
  ["tasks.YML", "# Tonight\r- task: Café\r  branch:\r- {task: Two, after: 0}\r"],
  ["tasks.yaml", "tasks:\n  - &first {task: Café}\n  - <<: *first\n    task: Two # the second\n    after: 0\n"],
  ["tasks.json", '[\n\t{"task": "Café"},\n\t{"task": "Two", "after": 0}\n]'],
])("%s gives its tasks, and --repo goes to those that need one", async (name, content) => {
  const { tasks } = await read(name, content, "/srv/app");
  expect(tasks.map(({ task, repo, mode }) => [task, repo, mode])).toEqual([
    ["Café", "/srv/app", "execute"],
    ["Two", undefined, "execute"],
  ]);
});

test("paths are relative to the file, and addresses stay as they are", async () => {
  const [paths, addresses] = [
    [".", "../app", "app", "services/api"],
    ["/srv/app", "owner/name", "git@host.invalid:a/b.git", "https://host.invalid/a.git"],
  ];
  const lines = [...paths, ...addresses].map((repo) => JSON.stringify({ task: "Fix it", repo }));
  const { tasks, folder } = await read("tasks.jsonl", lines.join("\n"));
  expect(tasks.map(({ repo }) => repo)).toEqual([...paths.map((path) => join(folder, path)), ...addresses]);
});

test.each([
  ["a.jsonl", '{"task": "a"}\n\n{"task": "b", "api_key": sk-secret}', "line 3: This is not valid JSON"],
  ["a.jsonl", '\n{"task": "a", "brnach": "dev"}', "line 2: brnach: There is no such field. Did you mean branch?"],
  ["a.jsonl", '{"task": "a"}\n{"repo": "/a"}', "line 2: task: It is missing"],
  ["a.jsonl", '{"task": "a"}\n"Fix it"', "line 2: Give a list of tasks"],
  ["a.jsonl", "\n", "holds 0 tasks"],
  ["a.jsonl", '{"task": "a"}\n'.repeat(1001), "holds 1001 tasks"],
  ["a.jsonl", Buffer.from('{"task": "é"}', "latin1"), "Save it as UTF-8"],
  [
    "a.yaml",
    "concurency: 2\ntasks: [{task: a}]",
    "line 1: concurency: There is no such field. Did you mean concurrency?",
  ],
  ["a.yaml", "tasks:\n  - task: a\n    branch: 1.10", "line 3: branch: It must be text. Put it in quotes."],
  ["a.yaml", "- task: a\n- task: b\n  mode: go", "line 3: mode: Invalid option"],
  ["a.yaml", "- task: a\n- task: Fix bug #12 in sum", "line 2: YAML drops the text from # on"],
  ["a.yaml", "- task: a\n  api_key: sk-secret: x", "line 2: This is not valid YAML"],
  ["a.yaml", "- task: a\n---\n- task: b", "line 2: A second document"],
  ["a.yaml", "- task: a\n  checks:\n    - ! grep x y", "line 3 starts with !"],
  ["a.yaml", "&all [*all]", "Use fewer aliases"],
  ["a.yaml", "[".repeat(5000) + "]".repeat(5000), "nested over 100 deep"],
  ["a.csv", "task\na", "Use one of .jsonl"],
])("a bad file gets its line and the fix, and no key is repeated (%#)", async (name, content, said) => {
  const problem = await read(name, content).catch((error) => error);
  expect(problem).toMatchObject({ code: "invalid_input", message: expect.stringContaining(said) });
  expect(problem.message).not.toContain("sk-secret");
});
