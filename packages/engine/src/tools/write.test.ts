import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { findElision } from "./elision.ts";
import { errorWith, testAgent } from "./test-agent.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `line ${index}`);

test("a new file is written as it is, with its folders", async () => {
  const agent = await testAgent();
  const content = "a\r\n// the rest is as before\n";
  const outcome = await agent.outcome("write", { path: join(agent.work, "new/a.js"), content });
  expect(outcome).toMatchObject({
    result: { text: "Created new/a.js (2 lines).", lines: { added: 2, removed: 0 } },
    touched: { path: "new/a.js" },
  });
  expect(outcome).not.toHaveProperty("result.warning");
  expect(agent.bytesOf("new/a.js")).toBe(content);
});

test("an existing file keeps one BOM and its line endings, with no earlier read", async () => {
  const agent = await testAgent({ a: "\uFEFFa\r\nb\r\n", legacy: Buffer.from([0xe9]) });
  for (const content of ["a\nc\n", "\uFEFFa\nc\n"]) {
    await agent.call("write", { path: "a", content });
    expect(agent.bytesOf("a")).toBe("\xEF\xBB\xBFa\r\nc\r\n");
  }
  expect(await agent.call("write", { path: "legacy", content: "é" })).toMatchObject(errorWith("not UTF-8"));
});

test("a write from an old copy is refused until the file is read again, or is gone", async () => {
  const agent = await testAgent({ a: "old\n" });
  const write = () => agent.call("write", { path: "a", content: "mine\n" });
  await agent.call("read", { path: "a" });
  writeFiles(agent.work, { a: "theirs\n" });
  expect(await write()).toMatchObject(errorWith("has changed", "Read it again"));
  expect(agent.bytesOf("a")).toBe("theirs\n");
  await agent.call("read", { path: "a" });
  expect(await write()).toMatchObject({ isError: false });
  rmSync(join(agent.work, "a"));
  expect(await write()).toMatchObject({ isError: false });
});

test("a comment in the place of most of a file is written, with a warning for the model and the reviewer", async () => {
  const agent = await testAgent({ a: numbered(300).join("\n") });
  const content = [...numbered(10), "// ... the rest is as before"].join("\n");
  const result = await agent.call("write", { path: "a", content });
  expect(result.warning).toContain("290 lines of a");
  expect(result.text).toContain(result.warning);
  expect(agent.bytesOf("a")).toBe(content);
});

test.each([
  ["# rest of the file unchanged", true],
  ["  // ... existing code ...", true],
  ["<!-- remaining sections stay the same -->", true],
  ["/* other methods omitted for brevity */", true],
  ["// Calls the REST API", false],
  ['log("the rest is as before")', false],
])("%s stands for lost code: %s", (comment, expected) => {
  expect(findElision(numbered(100), [comment]) !== null).toBe(expected);
  expect(findElision(numbered(100), [...numbered(90), comment])).toBeNull();
  expect(findElision([...numbered(100), comment], [comment])).toBeNull();
});

test("the limits on a file and on the change hold to the byte", async () => {
  const agent = await testAgent();
  const write = (size: number, others: number) =>
    agent.call(
      "write",
      { path: "a", content: "x".repeat(size) },
      { limits: { fileBytes: 10, changeBytes: 100 }, changeBytesWithout: () => others },
    );
  expect(await write(11, 0)).toMatchObject(errorWith("11 bytes", "is 10"));
  expect(await write(10, 91)).toMatchObject(errorWith("101 bytes", "is 100"));
  expect(existsSync(join(agent.work, "a"))).toBe(false);
  expect(await write(10, 90)).toMatchObject({ isError: false });
});

test("denied paths, git's files and the outside are refused, through links too", async () => {
  const agent = await testAgent({ ".env": "KEY=1", ".git/config": "", "src/a": "" });
  const outside = temporaryFolder();
  const links = { env: ".env", meta: ".git", out: outside };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(agent.work, name));
  const refusals = {
    "deny list": [".env", "src/../.env", "secrets/new", "env"],
    "belongs to git": [".git/config", "src/.GIT/x", "meta/config", "meta/new"],
    "outside the workspace": ["../x", join(outside, "x"), "out/x"],
    folder: ["src", "new/", "src/a/b"],
    "no file name": ["a\0b"],
  };
  for (const [phrase, paths] of Object.entries(refusals)) {
    for (const path of paths)
      expect(await agent.call("write", { path, content: "x" }), path).toMatchObject(errorWith(phrase));
  }
  expect([agent.bytesOf(".env"), agent.bytesOf(".git/config")]).toEqual(["KEY=1", ""]);
  expect([join(agent.work, ".git/new"), join(outside, "x")].filter(existsSync)).toEqual([]);
});
