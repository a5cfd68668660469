import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { resolveSettings } from "./settings.ts";
import { memoryTree } from "./testing.ts";

const CONFIG = ".proofloop/config.yaml";
const manifest = (fields: object) => ({ "package.json": JSON.stringify({ scripts: { test: "tape" }, ...fields }) });
const withDependency = manifest({ devDependencies: { tape: "5" } });
const settingsOf = (files: Record<string, string | Buffer>, overrides = {}) =>
  resolveSettings(memoryTree(files), overrides);
const UNITTEST = "import unittest\n";
const VENV = 'PATH="$PWD/.venv/bin:$PATH" python3';

test("a preview is read as typed, and a page that is no path is named", async () => {
  const previewIn = async (lines) => (await settingsOf({ [CONFIG]: `preview:\r\n  ${lines.join("\r\n  ")}` })).preview;
  expect(await previewIn(["command: npm run dev", "port: 5173", "pages: /"])).toEqual({
    command: "npm run dev",
    port: 5173,
    pages: ["/"],
  });
  await expect(previewIn(["pages: [/, //elsewhere]"])).rejects.toThrow(/preview\.pages\.1.*begins with one slash/);
  await expect(previewIn(["page: /"])).rejects.toThrow("command, port and pages");
});

describe("detection", () => {
  test.each<[string, Record<string, string>, string | null, string[]]>([
    ["nothing", { "README.md": "" }, null, []],
    ["npm without dependencies", manifest({}), null, ["npm test"]],
    [
      "a manifest with a BOM",
      { "package.json": `\uFEFF${withDependency["package.json"]}`, "package-lock.json": "" },
      "npm ci --no-audit --no-fund",
      ["npm test"],
    ],
    ["npm without a lock file", withDependency, "npm install --no-package-lock --no-audit --no-fund", ["npm test"]],
    ["npm's placeholder", manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), null, []],
    ["a script that only talks", manifest({ scripts: { test: "echo none yet && exit 0" } }), null, []],
    ["a script that talks and then tests", manifest({ scripts: { test: "echo start && tape" } }), null, ["npm test"]],
    [
      "an audit after the tests",
      manifest({ scripts: { pretest: "eslint .", test: "tape", posttest: "npm run scan", scan: "npx npm@10 audit" } }),
      null,
      ["npm run pretest", "npm test --ignore-scripts"],
    ],
    [
      "pnpm by its lock file",
      { ...withDependency, "pnpm-lock.yaml": "lockfileVersion: '6.0'\n" },
      "npx --yes pnpm@8 install --frozen-lockfile",
      ["npx --yes pnpm@8 test"],
    ],
    [
      "pnpm by its declared version",
      manifest({ dependencies: { a: "1" }, packageManager: "pnpm@10.2.0+sha512.abc" }),
      "npx --yes pnpm@10.2.0 install",
      ["npx --yes pnpm@10.2.0 test"],
    ],
    [
      "yarn 1",
      { ...withDependency, "yarn.lock": "" },
      "npx --yes yarn@1 install --frozen-lockfile",
      ["npx --yes yarn@1 test"],
    ],
    [
      "yarn 4",
      { ...withDependency, "yarn.lock": "__metadata:\n" },
      "npx --yes --package @yarnpkg/cli-dist@4 yarn install",
      ["npx --yes --package @yarnpkg/cli-dist@4 yarn test"],
    ],
    [
      "yarn 4 without a lock file",
      manifest({ packageManager: "yarn@4.9.2", dependencies: { a: "1" } }),
      "npx --yes --package @yarnpkg/cli-dist@4.9.2 yarn install --no-immutable",
      ["npx --yes --package @yarnpkg/cli-dist@4.9.2 yarn test"],
    ],
    [
      "unittest in a package, with only tools to install",
      {
        "tests/__init__.py": "",
        "tests/test_a.py": UNITTEST,
        "requirements/testing.txt": "coverage\n",
        Makefile: "test:\n",
      },
      null,
      ["python3 -m unittest discover -v"],
    ],
    [
      "unittest in a plain folder, with code in src",
      { "src/a.py": "", "tests/test_a.py": UNITTEST },
      null,
      ["PYTHONPATH=src python3 -m unittest discover -v -s tests"],
    ],
    [
      "pytest alone",
      { "test_a.py": "def test_a(): pass\n" },
      "python3 -m pytest --version || (python3 -m venv .venv && .venv/bin/pip install pytest)",
      [`${VENV} -m pytest`],
    ],
    [
      "pytest with dependencies",
      {
        "conftest.py": "",
        "test_a.py": "",
        "pyproject.toml": '[project.optional-dependencies]\ntest = ["pytest", "httpx>=1"]\n',
      },
      "python3 -m venv .venv && .venv/bin/pip install -e '.[test]' pytest",
      [`${VENV} -m pytest`],
    ],
    ["Python without tests", { "a.py": "" }, null, []],
    [
      "Go, beside a stray Python script",
      { "go.mod": "module a\nrequire b v1\n", "tools/test_a.py": "" },
      "go mod download",
      ["go test ./..."],
    ],
    [
      "Rust without dependencies",
      { "Cargo.toml": "[package]\n[dependencies]\n\n[features]\n" },
      null,
      ["cargo test --no-fail-fast"],
    ],
    [
      "Rust with only a ruled line under its dependencies",
      { "Cargo.toml": `[dependencies]\n${"#".repeat(80)}\n[features]\n` },
      null,
      ["cargo test --no-fail-fast"],
    ],
    [
      "a Rust workspace",
      { "Cargo.toml": '[workspace.dependencies]\nserde = "1"\n' },
      "cargo fetch",
      ["cargo test --workspace --no-fail-fast"],
    ],
    ["Make", { Makefile: "test := 1\nall check: main\n" }, null, ["make check"]],
    ["two languages", { ...manifest({}), "go.mod": "module a\n" }, null, ["npm test", "go test ./..."]],
  ])("%s", async (_, files, setup, checks) => {
    expect(await settingsOf(files)).toMatchObject({ setup, checks, source: checks.length > 0 ? "detected" : "none" });
  });
});

describe("overrides", () => {
  const files = { ...withDependency, [CONFIG]: "setup: make deps\nchecks: make test\n" };

  test("the repository's file comes before detection, and the task before both", async () => {
    expect(await settingsOf(files)).toMatchObject({ setup: "make deps", checks: ["make test"], source: "config" });
    expect(await settingsOf(files, { checks: ["ci"] })).toMatchObject({
      setup: "make deps",
      checks: ["ci"],
      source: "task",
    });
  });

  test("an empty value means none", async () => {
    const none = { setup: null, checks: [], source: "none" };
    expect(await settingsOf(files, { setup: " ", checks: [] })).toMatchObject(none);
    expect(await settingsOf({ ...withDependency, [CONFIG]: "setup:\nchecks: []\n" })).toMatchObject(none);
  });

  test("a file with a BOM, CRLF and comments is read whole, and leaves the rest to detection", async () => {
    const lines = [
      "\uFEFF# ours",
      'timeout: "90"',
      "image: node:22",
      "hosts: [CDN.example.com]",
      "env:",
      "  JOBS: 2",
      "deny: '*.db'",
    ];
    expect(await settingsOf({ ...withDependency, [CONFIG]: lines.join("\r\n") })).toEqual({
      setup: "npm install --no-package-lock --no-audit --no-fund",
      checks: ["npm test"],
      source: "detected",
      timeoutSeconds: 90,
      image: "node:22",
      hosts: ["cdn.example.com"],
      env: { JOBS: "2" },
      deny: ["*.db"],
    });
  });

  test("a comment ends at a lone CR", async () => {
    expect((await settingsOf({ [CONFIG]: "# ours\rchecks: make\r" })).checks).toEqual(["make"]);
  });

  test("variables stay as they are typed", async () => {
    const { env } = await settingsOf({ [CONFIG]: "env: { PYTHON: 3.10, MASK: 022, DEBUG: True, EMPTY: }" });
    expect(env).toEqual({ PYTHON: "3.10", MASK: "022", DEBUG: "True", EMPTY: "" });
  });

  test("a failure is not lost in a block of lines or a list of commands", async () => {
    const text = "setup: [test a = b, test a = b || echo on]\nchecks: |\n  test a = b\n  echo on\n";
    const { setup, checks } = await settingsOf({ [CONFIG]: text });
    expect([setup, ...checks].map((line) => spawnSync("sh", ["-c", line]).status)).toEqual([1, 1]);
  });

  test.each<[string | Buffer, RegExp]>([
    ["check: npm test", /no key check\. The keys are setup, checks, timeout/],
    ["- npm test", /lines like key: value/],
    ["checks:\n  - echo a: b", /checks\.0: must be a command\. Put it in quotes/],
    ["timeout: 5m", /timeout: must be a number of seconds/],
    ["hosts: https://example.com", /not a URL/],
    ["env:\n  PYTHON: [3]", /env\.PYTHON: must be text/],
    ["checks: true", /Leave the key out to have it detected/],
    ["checks:\n  - ! grep TODO a.js", /line 2 starts with !\. Put it in quotes/],
    ["deny:\n  - *.db", /line 2 starts with \*\. Put it in quotes/],
    ["# ours\nsetup: npm\u00A0ci", /no-break space at line 2/],
    ["deny: ['[b-%]a']", /deny\.0: is no gitignore pattern/],
    ["hooks:\n  file:modified: { run: a, paths: '[a/**/b' }", /paths\.0: is no gitignore pattern/],
    [`env: ${"[".repeat(101)}${"]".repeat(101)}`, /nested over 100 deep/],
    ["env: &a [*a]", /Use fewer aliases/],
    ["checks: [a", /not valid YAML.*line 1/s],
    [Buffer.from("checks: a", "utf16le"), /Save it as UTF-8/],
  ])("%j is refused with its cause", async (text, message) => {
    await expect(settingsOf({ [CONFIG]: text })).rejects.toThrow(message);
  });

  test("a file under a near name is not passed over in silence", async () => {
    await expect(settingsOf({ ".proofloop/config.yml": "" })).rejects.toThrow(`Rename it to ${CONFIG}`);
  });
});
