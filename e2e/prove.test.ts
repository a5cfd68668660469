import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Proof } from "../packages/engine/src/protocol/index.ts";
import { assetPath } from "../packages/engine/src/support/assets.ts";
import {
  commitFiles,
  git,
  temporaryFolder,
  temporaryRepository,
  writeFiles,
} from "../packages/engine/src/testing/folders.ts";

const testFile = (name: string, assertion: string) =>
  `const { test } = require("node:test");\nconst assert = require("node:assert");\nconst sums = require("../sums.js");\ntest("${name}", () => assert.equal(${assertion}));\n`;
const manifest = (script: string) => ({ "package.json": JSON.stringify({ scripts: { test: script } }) });
const sums = (add: string, double: string) => ({
  "sums.js": `exports.add = (a, b) => ${add};\nexports.double = (a) => ${double};\n`,
});

const BASE = {
  ...manifest("node --test"),
  ...sums("a - b", "a * 2"),
  "test/double.js": testFile("doubles", "sums.double(4), 8"),
};
const NEW_TEST = { "test/add.js": testFile("adds", "sums.add(1, 2), 3") };

function start(repo: string, ...args: string[]) {
  const home = temporaryFolder();
  const child = spawn(process.execPath, [assetPath("scripts/proofloop.mjs"), "prove", ...args], {
    cwd: repo,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, PROOFLOOP_SANDBOX: "none" },
  });
  onTestFinished(() => void child.kill());
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { child, home, ended: ended.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code })) };
}

const prove = (repo: string, ...args: string[]) => start(repo, ...args).ended;

test("proves a fix in the working tree, and leaves the checkout as it was", async () => {
  const repo = temporaryRepository(BASE);
  writeFiles(repo, { ...sums("a + b", "a * 2"), ...NEW_TEST });
  const state = () => [git(repo, "status", "--porcelain", "--ignored"), git(repo, "for-each-ref")];
  const before = state();
  const { code, stdout, stderr } = await prove(repo, "main");
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/PROVEN.*Without the change to the code.*adds/s);
  expect(stdout).toMatch(/1 of 1 hunk defended\n +defended +sums\.js:1 .*\n +adds\n/);
  expect(stderr).toContain("Check (detected): npm test");
  expect(state()).toEqual(before);
});

test("an unnoticed hunk is in the JSON and leaves the exit code alone, and a budget of 0 tries none", async () => {
  const repo = temporaryRepository(BASE);
  writeFiles(repo, sums("a + b", "a * 2"));
  const args = ["main", "--json", "--check", "node test/double.js"];
  const { code, stdout } = await prove(repo, ...args);
  expect([code, Proof.parse(JSON.parse(stdout)).hunks]).toMatchObject([
    0,
    { done: true, trials: [{ path: "sums.js", hunk: { newStart: 1 }, outcome: "unnoticed" }] },
  ]);
  expect(JSON.parse((await prove(repo, ...args, "--hunk-seconds", "0")).stdout)).not.toHaveProperty("hunks");
});

test("Ctrl-C among the hunks keeps the verdict", async () => {
  const repo = temporaryRepository(BASE);
  writeFiles(repo, sums("a + b", "a * 2"));
  const [seen, hanging] = ["seen", "hanging"].map((name) => join(temporaryFolder(), name));
  const check = `if grep -q + sums.js; then touch ${seen}; elif [ -e ${seen} ]; then touch ${hanging}; sleep 100; fi`;
  const { child, ended } = start(repo, "main", "--check", check);
  await expect.poll(() => existsSync(hanging)).toBe(true);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 130, stdout: expect.stringMatching(/not tried +sums\.js:1.*PASSING/s) });
});

test("the new test without the fix fails, as JSON and from another folder", async () => {
  const repo = temporaryRepository(BASE);
  commitFiles(repo, NEW_TEST);
  const { code, stdout } = await prove(
    temporaryFolder(),
    "HEAD~1",
    "HEAD",
    "--repo",
    repo,
    "--json",
    "--check",
    "node --test",
  );
  expect(code).toBe(1);
  expect(Proof.parse(JSON.parse(stdout))).toMatchObject({ verdict: "failed", checks: [{ failing: ["adds"] }] });
});

test("a break behind a test script of exit 0 is disputed", async () => {
  const repo = temporaryRepository(BASE);
  commitFiles(repo, { ...sums("a + b", "a * 3"), ...manifest("exit 0") });
  const { code, stdout } = await prove(repo, "HEAD~1", "HEAD", "--hunk-seconds", "0");
  expect(code).toBe(3);
  expect(stdout).toMatch(/DISPUTED.*package\.json.*doubles/s);
});

test("a project without checks is unchecked", async () => {
  const { code, stdout } = await prove(temporaryRepository({ "README.md": "" }), "main");
  expect([code, stdout]).toEqual([3, expect.stringContaining("UNCHECKED")]);
});

test.each([
  ["base", ["nowhere"], /nowhere/],
  ["head", ["main", "nowhere"], /nowhere/],
  ["folder", ["main", "--repo", "absent"], /absent/],
  ["number of seconds", ["main", "--hunk-seconds", "1m"], /--hunk-seconds takes a whole number from 0 to 3600/],
])("a missing %s is named", async (_, args, message) => {
  const { code, stderr } = await prove(temporaryRepository(BASE), ...args);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("Ctrl-C ends the check and removes its workspace", async () => {
  const pidFile = join(temporaryFolder(), "pid");
  const { child, home, ended } = start(
    temporaryRepository(BASE),
    "main",
    "--check",
    `echo $$ > ${pidFile}; exec sleep 100`,
  );
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, "utf8")).toMatch(/\d\n/);
  const workspaceFiles = () =>
    readdirSync(home, { recursive: true }).filter((path) => String(path).endsWith("sums.js"));
  expect(workspaceFiles()).toHaveLength(1);
  child.kill("SIGINT");
  expect((await ended).code).toBe(130);
  expect(workspaceFiles()).toEqual([]);
  expect(() => process.kill(Number(readFileSync(pidFile, "utf8")), 0)).toThrow("ESRCH");
});
