import { expect, test } from "vitest";
import type { Overlay } from "../ports/workspace.ts";
import type { FileChange } from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import { resolveSettings } from "./settings.ts";
import { splitChange } from "./split.ts";
import { memoryTree } from "./testing.ts";

async function split(base: Record<string, string>, edits: Record<string, string | null>, checks = ["npm test"]) {
  const tree = memoryTree(base);
  const blobs = memoryBlobs();
  const checkpoint = new Map<string, FileChange>();
  for (const [path, text] of Object.entries(edits)) {
    const after = text === null ? null : { blob: await blobs.put(Buffer.from(text)), mode: "100644" as const };
    const before = tree.files.get(path) ?? null;
    checkpoint.set(path, { path, before, after, size: 0, binary: false, additions: 0, deletions: 0 });
  }
  const parts = await splitChange({ ...tree, blobs, settings: await resolveSettings(tree, { checks }) }, checkpoint);
  const textIn = async (overlay: Overlay, path: string) => String(await blobs.get(overlay.get(path)?.blob ?? ""));
  return { ...parts, textIn };
}

const added = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, path]));

test("sorts paths into tests, check configuration and code", async () => {
  const tests = [
    "test/a.js",
    "test.js",
    "src/a.spec.tsx",
    "src/__snapshots__/a.snap",
    "pkg/test_a.py",
    "a_test.go",
    "x/testdata/in",
    "tests/a.rs",
    "src/test/java/A.java",
  ];
  const configuration = [
    "vitest.config.ts",
    "jest.e2e.config.js",
    ".mocharc.yml",
    "tests/conftest.py",
    "Makefile",
    ".npmrc",
    ".proofloop/config.yaml",
  ];
  const code = [
    "src/latest.js",
    "src/contest.py",
    "src/testing.ts",
    "src/tests.rs",
    "tsconfig.json",
    "package-lock.json",
    "README.md",
  ];
  const parts = await split({}, added([...tests, ...configuration, ...code]));
  expect(parts).toMatchObject({ tests, configuration });
  expect([...parts.codeOnly.keys()]).toEqual(code);
});

test("follows the checks to the scripts that they run, but not to the code that they read or start", async () => {
  const scripts = {
    pretest: "eslint main.js && tsc",
    test: "npm run -s unit && node cli.js",
    unit: "make verify",
    start: "node server.js",
  };
  const files = added([
    "ci/inner.py",
    "ci/options.json",
    "tsconfig.json",
    "main.js",
    "cli.js",
    "server.js",
    "deploy.sh",
  ]);
  const base = {
    ...files,
    "package.json": JSON.stringify({ scripts, bin: "./cli.js" }),
    Makefile: "verify: all\ndeploy:\n\tsh deploy.sh\nall:\n\t@./ci/run.sh\n",
    "ci/run.sh": "A=1 python3 -u ci/inner.py --config=ci/options.json",
  };
  const edits = Object.fromEntries([...Object.keys(files), "ci/run.sh"].map((path) => [path, "edited"]));
  expect((await split(base, edits)).configuration).toEqual([
    "ci/inner.py",
    "ci/options.json",
    "tsconfig.json",
    "ci/run.sh",
  ]);
});

test("naming a file of code in the new test script does not take it out of run C", async () => {
  const manifest = (script: string) => JSON.stringify({ scripts: { test: script } });
  const parts = await split(
    { "package.json": manifest("tape"), "a.js": "" },
    { "package.json": manifest("node a.js"), "a.js": "broken" },
  );
  expect([...parts.codeOnly.keys()]).toEqual(["a.js"]);
});

test("a new dependency stays with the code, and a new test script goes with the tests", async () => {
  const manifest = (script: string, dependencies: object) =>
    `${JSON.stringify({ scripts: { test: script }, dependencies }, null, "\t")}\n`;
  const base = { "package.json": manifest("tape", {}) };
  const both = await split(base, { "package.json": manifest("exit 0", { ms: "2" }) });
  expect(await both.textIn(both.codeOnly, "package.json")).toBe(manifest("tape", { ms: "2" }));
  expect(await both.textIn(both.testsOnly, "package.json")).toBe(manifest("exit 0", {}));
  expect((await split(base, { "package.json": manifest("tape", { ms: "2" }) })).testsOnly.size).toBe(0);
});

test.each([
  ["pyproject.toml", '[project]\ndependencies = ["old"]\n', '[tool.pytest.ini_options]\naddopts = "-k hidden"\n'],
  ["setup.cfg", "[options]\ninstall_requires = old\n", "[tool:pytest]\naddopts = -k hidden\n"],
  ["Cargo.toml", '[dependencies]\nold = "1"\n', '[[test]]\nname = "hidden"\ntest = false\n'],
])("only the deciding part of %s is taken from the base", async (path, code, deciding) => {
  const parts = await split({ [path]: code }, { [path]: code.replace("old", "fresh") + deciding });
  expect(await parts.textIn(parts.codeOnly, path)).toMatch(/^(?!.*hidden).*fresh/s);
  expect(await parts.textIn(parts.testsOnly, path)).toMatch(/old.*hidden/s);
});

test("a Rust file is inseparable only when its own tests change", async () => {
  const file = (code: string, tests: string) => ({ "src/lib.rs": `${code}\n#[cfg(test)]\nmod tests { ${tests} }\n` });
  expect((await split(file("a", "x"), file("b", "y"))).inseparable).toEqual(["src/lib.rs"]);
  expect((await split(file("a", "x"), file("b", "x"))).inseparable).toEqual([]);
});

test("a test file that moves is not deleted, and neither is a fixture", async () => {
  const edits = { "test/a.js": null, "test/moved.js": "test/a.js", "test/b.js": null, "test/data/c.json": null };
  expect((await split(added(["test/a.js", "test/b.js", "test/data/c.json"]), edits)).deletedTests).toEqual([
    "test/b.js",
  ]);
});
