import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blobId } from "../support/blob-id.ts";
import { errorWith, testAgent } from "./test-agent.ts";

test("read numbers lines, hides the BOM and the endings, and says what it saw", async () => {
  const content = "\uFEFFa\r\n\r\nc\r\n";
  const agent = await testAgent({ a: content, empty: "", legacy: Buffer.from("caf\xE9", "latin1") });
  const seen = { path: "a", blob: blobId(Buffer.from(content)) };
  expect(await agent.call("read", { path: "a", offset: 0 })).toEqual({ text: "1\ta\n2\t\n3\tc", isError: false, seen });
  expect((await agent.call("read", { path: "a", offset: 2, limit: 1 })).text).toMatch(/^2\t\n.*of 3.*offset 3/);
  expect(await agent.call("read", { path: "a", offset: 4 })).toMatchObject(errorWith("ends at line 3"));
  expect((await agent.call("read", { path: "empty" })).text).toContain("is empty");
  expect((await agent.call("read", { path: "legacy" })).text).toMatch(/^1\tcaf\uFFFD\n.*not UTF-8/);
});

test("a long file comes in pages that leave no gap", async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `${index + 1}`.repeat(index < 2500 ? 1 : 20));
  const agent = await testAgent({ a: lines.join("\n") });
  const read: string[] = [];
  for (let offset = 1; offset; ) {
    const { text } = await agent.call("read", { path: "a", offset });
    read.push(...(text.match(/(?<=^\d+\t).*/gm) ?? []));
    offset = Number(/offset (\d+)/.exec(text)?.[1]);
  }
  expect(read).toEqual(lines);
});

test("a 2 MB line is cut with a note, and a picture is reported with its size", async () => {
  const half = "x".repeat(1_000_000);
  const png = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");
  const agent = await testAgent({ "bundle.js": `${half}needle${half}`, "a.png": png });
  expect((await agent.call("read", { path: "bundle.js" })).text).toMatch(/^1\tx{2000} \[1998006 more characters.*\]$/);
  const found = await agent.call("search", { pattern: "needle" });
  expect(found.text).toMatch(/^bundle.js:1:x{1,500}needlex{1,500} \[\d+ more characters.*\]$/);
  expect((await agent.call("read", { path: "a.png" })).text).toContain("binary file of 16 bytes");
});

test("a missing path suggests near names, but no denied one", async () => {
  const agent = await testAgent({ "src/parser.ts": "", "src/other.md": "", ".env": "" });
  expect(await agent.call("read", { path: "src/Parser.js" })).toMatchObject(errorWith("names: src/parser.ts."));
  expect(await agent.call("list", { path: "srcs/deep/er" })).toMatchObject(errorWith("names: src/."));
  expect(await agent.call("search", { pattern: "a", path: "srcs" })).toMatchObject(errorWith("names: src/."));
  expect((await agent.call("read", { path: ".envv" })).text).not.toContain("Similar");
  expect(await agent.call("read", { path: "src" })).toMatchObject(errorWith("is a folder"));
});

test("list shows folders first, and neither git's nor denied entries", async () => {
  const many = Object.fromEntries(Array.from({ length: 503 }, (_, index) => [`many/${index}`, ""]));
  const agent = await testAgent({ ...many, a: "", ".env": "", ".git/HEAD": "", "secrets/key": "", "z/.env": "" });
  for (const input of ["", {}, { path: "" }, { path: "./" }, { path: agent.work }]) {
    expect((await agent.call("list", input)).text).toBe("many/\nz/\na");
  }
  expect((await agent.call("list", { path: "z" })).text).toContain("is empty");
  expect((await agent.call("list", { path: "many" })).text).toContain("3 more entries");
  expect(await agent.call("list", { path: "a" })).toMatchObject(errorWith("is a file"));
});

test("no tool shows a denied file", async () => {
  const agent = await testAgent({ ".env": "token=1", "secrets/a": "token=2", "a.js": "token=3" });
  symlinkSync(".env", join(agent.work, "link"));
  symlinkSync("secrets", join(agent.work, "folder"));
  expect((await agent.call("search", { pattern: "token" })).text).toBe("a.js:1:token=3");
  for (const path of [".env", "link", "secrets", "folder", "folder/a"]) {
    expect((await agent.call("search", { pattern: "token", path })).text, path).not.toContain("token=");
    expect((await agent.call("read", { path })).text, path).not.toContain("token=");
  }
});

test("search narrows by glob, and says when there is nothing, too much or a bad pattern", async () => {
  const agent = await testAgent({ "a.ts": "--hit\n", "b.md": "hit\n".repeat(200) });
  expect((await agent.call("search", { pattern: "--hit", glob: "*.ts" })).text).toBe("a.ts:1:--hit");
  expect((await agent.call("search", { pattern: "hit" })).text).toContain("more matches");
  expect(await agent.call("search", { pattern: "miss" })).toMatchObject({
    isError: false,
    text: expect.stringContaining("No matches"),
  });
  expect(await agent.call("search", { pattern: "f(" })).toMatchObject(errorWith("unclosed group", "backslash"));
});
