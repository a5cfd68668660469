import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../testing/folders.ts";
import { errorWith, testAgent } from "./test-agent.ts";

const change = (path: string, from: string, to: string) => ({ path, old_string: from, new_string: to });

test("an edit reports its place, its lines and its path", async () => {
  const agent = await testAgent({ "a.txt": "one\r\ntwo\r\nthree\r\n" });
  expect(await agent.outcome("edit", change("./a.txt", "two\nthree", "two\nmore\n3"))).toMatchObject({
    result: { text: "Edited a.txt: 1 replacement, at line 2.", isError: false, lines: { added: 2, removed: 1 } },
    touched: { path: "a.txt" },
  });
  expect(agent.bytesOf("a.txt")).toBe("one\r\ntwo\r\nmore\r\n3\r\n");
});

test("a BOM and a legacy encoding stay, and text that would corrupt the latter is refused", async () => {
  const agent = await testAgent({ bom: "\uFEFFa = 1\n", legacy: Buffer.from("caf\xE9\na = 1\n", "latin1") });
  for (const path of ["bom", "legacy"]) await agent.call("edit", change(path, "a = 1", "a = 2"));
  expect(await agent.call("edit", change("legacy", "a = 2", "é"))).toMatchObject(errorWith("not UTF-8"));
  expect(await agent.call("edit", change("legacy", "caf\uFFFD", "tea"))).toMatchObject(errorWith("not UTF-8"));
  expect(agent.bytesOf("bom")).toBe("\xEF\xBB\xBFa = 2\n");
  expect(agent.bytesOf("legacy")).toBe("caf\xE9\na = 2\n");
});

test("the new text is taken literally", async () => {
  const text = "$$ $& $' $1 &gt; &amp; {{ x }}";
  const agent = await testAgent({ one: "x", all: "x x" });
  await agent.call("edit", change("one", "x", text));
  await agent.call("edit", { ...change("all", "x", text), replace_all: true });
  expect([agent.bytesOf("one"), agent.bytesOf("all")]).toEqual([text, `${text} ${text}`]);
});

test("a near miss changes nothing and shows the nearest lines; the right edit keeps the mode", async () => {
  const script = `#!/bin/sh\n${"true\n".repeat(20)}\techo “hi”  \nrun fast \nexit 0`;
  const agent = await testAgent({ "run.sh": script });
  chmodSync(join(agent.work, "run.sh"), 0o755);
  const spacing = await agent.call("edit", change("run.sh", "run fast\nexit 0", "x"));
  expect(spacing).toMatchObject(errorWith("whitespace", "23\trun fast \n24\texit 0"));
  const quotes = await agent.call("edit", change("run.sh", 'echo "hi"', "x"));
  expect(quotes).toMatchObject(errorWith("22\t\techo “hi”  "));
  expect(quotes.text).not.toContain("whitespace");

  await agent.call("edit", change("run.sh", "fast", "slow"));
  expect(agent.bytesOf("run.sh")).toBe(Buffer.from(script.replace("fast", "slow")).toString("latin1"));
  expect(statSync(join(agent.work, "run.sh")).mode & 0o777).toBe(0o755);
});

test("an edit that can't be made says why and changes nothing", async () => {
  const agent = await testAgent({ a: "x\ny\nx\n", many: "x".repeat(10_001), some: "x".repeat(9000), png: "\0x" });
  const refusals = [
    [change("a", "x", "z"), ["2 times", "line 1, 3", "replace_all"]],
    [change("a", "", "z"), ["old_string is empty"]],
    [change("a", "y", "y"), ["the same"]],
    [change("a", "something else", "z"), ["no line there is like it"]],
    [change("png", "x", "z"), ["binary"]],
    [change("b", "x", "z"), ["does not exist"]],
    [{ ...change("many", "x", "z"), replace_all: true }, ["more than 10000"]],
    [{ ...change("some", "x", "z".repeat(1e6)), replace_all: true }, ["limit for one file"]],
  ] as const;
  for (const [input, phrases] of refusals) expect(await agent.call("edit", input)).toMatchObject(errorWith(...phrases));
  expect(agent.bytesOf("a")).toBe("x\ny\nx\n");
});

test("paths are names, never patterns", async () => {
  const agent = await testAgent({ "app/[id]/page.tsx": "a", "app/i/page.tsx": "a", "docs/résumé 1.md": "a" });
  for (const path of ["app/[id]/page.tsx", "docs/résumé 1.md"]) {
    expect(await agent.outcome("edit", change(path, "a", "b"))).toMatchObject({ touched: { path } });
    expect((await agent.call("read", { path })).text).toBe("1\tb");
    expect((await agent.call("search", { pattern: "b", path })).text).toBe(`${path}:1:b`);
  }
  expect(agent.bytesOf("app/i/page.tsx")).toBe("a");
});

test("an edit through a link changes its target and names it", async () => {
  const agent = await testAgent({ "AGENTS.md": "a" });
  symlinkSync("AGENTS.md", join(agent.work, "link.md"));
  expect(await agent.outcome("edit", change("link.md", "a", "b"))).toMatchObject({ touched: { path: "AGENTS.md" } });
  expect(lstatSync(join(agent.work, "link.md")).isSymbolicLink()).toBe(true);
});

test("an edit keeps a current copy current, and a stale one stale", async () => {
  const agent = await testAgent({ a: "one\n" });
  await agent.call("read", { path: "a" });
  await agent.call("edit", change("a", "one", "two"));
  expect(await agent.call("write", { path: "a", content: "three\n" })).toMatchObject({ isError: false });

  writeFiles(agent.work, { a: "three\ntheirs\n" });
  expect((await agent.call("edit", change("a", "three", "four"))).text).toContain("had also changed");
  expect(await agent.call("write", { path: "a", content: "five\n" })).toMatchObject(errorWith("Read it again"));
  expect(agent.bytesOf("a")).toBe("four\ntheirs\n");
});
