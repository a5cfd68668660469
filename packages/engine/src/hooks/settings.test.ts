import { expect, test } from "vitest";
import { resolveSettings } from "../proof/index.ts";
import { memoryTree } from "../proof/testing.ts";
import { dataFor } from "./choice.ts";

const hooksOf = async (text: string) =>
  (await resolveSettings(memoryTree({ ".proofloop/config.yaml": text }), {})).hooks;
const DEFAULTS = { priority: 100, timeoutSeconds: 30, onFailure: "continue" };

test("a hook is a command, a command with its terms, or a list of those", async () => {
  const text = `hooks:
  task:complete: make clean
  step:after:
  "step:before":
    - run: |
        a
        b
      name: two
      priority: 007
      timeout: 1.5
      tools: [Bash, mcp__github__*]
      on_failure: Refuse
`;
  const expected = [
    {
      ...{ name: "two", on: "step:before", priority: 7, timeoutSeconds: 1.5, onFailure: "refuse" },
      ...{ tools: ["bash", "mcp__github__*"], command: "set -e\na\nb" },
    },
    { ...DEFAULTS, name: "make clean", on: "task:complete", command: "make clean" },
  ];
  expect(await hooksOf(text)).toEqual(expected);
  expect(await hooksOf(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(expected);
  expect(await hooksOf("hooks:\n")).toBeUndefined();
});

test.each([
  ["paths: ./a.js", ["a.js"]],
  ['paths: ["*.js", "!vendor/"]', ["a.js"]],
  ['paths: "!*.js"', ["b.md"]],
  ["tools: mcp__files", ["a.js", "b.md", "vendor/a.js"]],
  ["tools: mcp__file", undefined],
])("a hook with %s hears of %j", async (terms, paths) => {
  const [hook] = await hooksOf(`hooks: { file:modified: { run: a, ${terms} } }`);
  expect(dataFor(hook, { tool: "mcp__files__put", paths: ["a.js", "b.md", "vendor/a.js"] })?.paths).toEqual(paths);
});

test("a command that takes the files is skipped when there are none", async () => {
  const hooks = await hooksOf(`hooks: { file:modified: ['ruff format "$@"', make index] }`);
  expect(hooks.map((hook) => dataFor(hook, { paths: [], deleted: ["a.py"] }) !== null)).toEqual([false, true]);
});

test.each([
  ["[make]", /hooks: must be lines like "file:modified: COMMAND"/],
  ["{ PreToolUse: make }", /no point PreToolUse\. The points are task:received,/],
  ["{ step:after: { command: make } }", /no key command\. Its keys are run, name/],
  ['{ step:after: [""] }', /step:after\.0\.run: must be a command/],
  ["{ step:after: { run: a, timeout: 10s } }", /timeout: must be a number of seconds from 1 to 600/],
  ["{ step:before: { run: a, priority: 1000 } }", /priority: must be a number from 0 to 999/],
  ["{ step:before: { run: a, tools: shell } }", /tools\.0: must be one of read,/],
  ["{ task:error: { run: a, tools: bash } }", /tools: is only for step:before/],
  ["{ step:after: { run: a, paths: src } }", /paths: is only for file:modified/],
  ...["*.{ts,css}", "*.ts, *.css", "*.ts *.css", "src\\lib"].map((paths) => [
    `{ file:modified: { run: a, paths: '${paths}' } }`,
    /paths\.0: must be one gitignore pattern/,
  ]),
  ["{ step:after: { run: a, on_failure: refuse } }", /refuse only at step:before/],
  [`{ step:after: [${"a,".repeat(30)}], step:before: [${"a,".repeat(30)}] }`, /50 hooks at most/],
])("hooks: %s is refused with the cause", async (hooks, message) => {
  await expect(hooksOf(`hooks: ${hooks}`)).rejects.toThrow(message);
});
