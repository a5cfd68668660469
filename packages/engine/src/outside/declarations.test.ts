import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { executorOf, parseInput } from "../protocol/index.ts";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { ExecutorSettings, locateExecutors } from "./declarations.ts";

const parse = (value) => parseInput(ExecutorSettings, value, "It");

test("a known executor needs only its name, and a sandbox is shown its whole package", () => {
  const folder = temporaryFolder();
  const npmPackage = join(folder, "node_modules/@maker/agent");
  writeFiles(npmPackage, { "bin/agent": "" });
  symlinkSync(join(npmPackage, "bin/agent"), join(folder, "claude"));
  const executors = locateExecutors(parse(" Claude-Code, opencode = /no/such=file,"), { PATH: `relative:${folder}` });
  expect([...executors.values()]).toMatchObject([
    { name: "claude-code", protocol: "claude-code", command: join(npmPackage, "bin/agent"), mounts: [npmPackage] },
    {
      name: "opencode",
      args: ["acp"],
      mounts: [],
      fault: expect.stringContaining("/no/such=file, which does not exist"),
    },
  ]);
  expect(parse({ opencode: { env: { MINE: "1" } } }).opencode.env).toMatchObject({ MINE: "1", OPENCODE_PURE: "1" });
});

test.each([
  ["codex", /codex.command: is needed for any executor but claude-code and opencode/],
  ["mine=bin/mine", /a name on the PATH or an absolute path/],
  ["builtin=mine", /must not declare builtin/],
  [{ mine: { command: "mine", mount: [] } }, /"mount"/],
])("%j is refused", (value, message) => {
  expect(() => parse(value)).toThrow(message);
});

test.each([
  [undefined, undefined, undefined],
  [undefined, "All", "all"],
  ["own", "all", "own"],
  ["own", { coder: "named" }, "named"],
  ["own", { coder: "builtin" }, undefined],
  ["builtin", "all", undefined],
  [undefined, { tester: "named" }, undefined],
])("an agent with %j in a task with %j is run by %j", (executor, choice, chosen) => {
  expect(executorOf({ name: "coder", executor }, choice)).toBe(chosen);
});
