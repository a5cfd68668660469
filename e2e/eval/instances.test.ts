import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { copyOf, makeCopy } from "./copies.ts";
import { readInstances } from "./instances.ts";

const ROW = { instance_id: "a__b-1", repo: "a/b", base_commit: "a".repeat(40), problem_statement: "It\u2028breaks" };
const lineOf = (changes = {}) => JSON.stringify({ ...ROW, ...changes });

function read(content: string | Buffer) {
  const file = join(temporaryFolder(), "tasks.jsonl");
  writeFileSync(file, content);
  return readInstances(file);
}

test("a file from Windows is read, and only four fields are kept", async () => {
  expect(await read(`\ufeff${lineOf({ patch: "gold" })}\r\n\r\n${lineOf({ instance_id: "c" })}\r\n`)).toEqual([
    { ...ROW, line: 1 },
    { ...ROW, instance_id: "c", line: 3 },
  ]);
});

test("every bad line is named", async () => {
  const bad = [
    {},
    { instance_id: "../x" },
    { repo: "a/.." },
    { base_commit: "main" },
    { problem_statement: undefined },
  ];
  const error = await read([lineOf(), ...bad.map(lineOf), "{", "[]"].join("\n")).catch((thrown) => thrown);
  expect(error.message.split(/\n.*tasks\.jsonl, /)).toEqual([
    "No task was started.",
    ...[
      "line 2: instance_id is that of line 1",
      "line 3: instance_id must be",
      "line 4: repo must be owner/name",
      "line 5: base_commit must be",
      "line 6: problem_statement is missing",
      "line 7: This is not valid JSON",
      "line 8: It must be one object",
    ].map((start) => expect.stringContaining(start)),
  ]);
  await expect(read("\n")).rejects.toThrow("holds no task");
  await expect(read(Buffer.from(`\ufeff${lineOf()}`, "utf16le"))).rejects.toThrow("UTF-8");
});

test("a commit that can't be fetched is named by its line, and leaves no copy", async () => {
  const [out, from, instance] = [temporaryFolder(), temporaryFolder(), { ...ROW, line: 7 }];
  git(from, "init", "--quiet", "a/b");
  await expect(makeCopy(instance, { out, from })).rejects.toThrow("line 7 could not be fetched");
  expect(existsSync(copyOf(out, instance))).toBe(false);
  expect(readdirSync(join(out, "repositories"))).toEqual([]);
});
