import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { FileMode } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { memoryBlobs } from "../support/memory.ts";
import { git, temporaryFolder } from "../testing/folders.ts";
import { buildPatch, describeChange } from "./patch.ts";

type File = { bytes: Buffer; mode: FileMode } | null;
type Case = [path: string, before: File, after: File];

const file = (content: string | Buffer, mode: FileMode = "100644") => ({
  bytes: typeof content === "string" ? Buffer.from(content, "latin1") : content,
  mode,
});
const contentOf = (side: File) => side && { bytes: side.bytes, version: { blob: blobId(side.bytes), mode: side.mode } };
const numbered = (count: number, mark: string) => Array.from({ length: count }, (_, n) => `${mark}${n}\n`).join("");

function layOut(folder: string, files: [string, File][]): string {
  for (const name of readdirSync(folder)) if (name !== ".git") rmSync(join(folder, name), { recursive: true });
  for (const [path, side] of files) {
    if (!side) continue;
    const place = join(folder, path);
    mkdirSync(dirname(place), { recursive: true });
    if (side.mode === "120000") symlinkSync(side.bytes, place);
    else writeFileSync(place, side.bytes);
    if (side.mode === "100755") chmodSync(place, 0o755);
  }
  return treeOf(folder);
}

function treeOf(folder: string): string {
  git(folder, "add", "--all");
  return git(folder, "write-tree");
}

async function expectPatchToApply(cases: Case[]) {
  const [folder, blobs] = [temporaryFolder(), memoryBlobs()];
  git(folder, "init", "--quiet");
  const wanted = layOut(
    folder,
    cases.map(([path, , after]) => [path, after]),
  );
  layOut(
    folder,
    cases.map(([path, before]) => [path, before]),
  );
  for (const [, ...sides] of cases) for (const side of sides) if (side) await blobs.put(side.bytes);
  const changes = cases.map(([path, before, after]) => describeChange(path, contentOf(before), contentOf(after)));
  writeFileSync(join(folder, ".git/patch"), await buildPatch(new Map(changes.map((c) => [c.path, c])), blobs));
  git(folder, "apply", "--allow-empty", ".git/patch");
  expect(treeOf(folder)).toBe(wanted);
}

test("git apply takes every kind of change", () =>
  expectPatchToApply([
    ["crlf", file("a\r\nb\r\nc\n"), file("a\r\nB\r\nc\n")],
    ["legacy", file("\xef\xbb\xbfcaf\xe9\nb"), file("\xef\xbb\xbfcaf\xe9\nc")],
    ["image", file("\0old"), file(Buffer.concat([Buffer.of(0), randomBytes(5000)]))],
    ["image gone", file("\0old"), null],
    ["now text", file("\0"), file("text\n")],
    ["mode only", file("a\n"), file("a\n", "100755")],
    ["empty new", null, file("")],
    ["empty gone", file(""), null],
    ["emptied", file("a\n"), file("", "100755")],
    ["link", file("a", "120000"), file("b", "120000")],
    ["to link", file("a"), file("a", "120000")],
    ["from link", file("a", "120000"), file("b\n")],
    ["was file", file("a\n"), null],
    ["was file/a", null, file("a\n")],
    ["was folder/a", file("a\n"), null],
    ["was folder", null, file("a\n")],
    [
      "rewritten",
      file(`${numbered(9, "=")}${numbered(1500, "a")}end`),
      file(`${numbered(9, "=")}${numbered(1500, "b")}end`),
    ],
    ["grown", file("a\na\n"), file("a\n".repeat(3000))],
  ]));

test("git apply takes odd names", () => {
  const names = ["app/[id]/page.tsx", "docs/résumé 1.md", 'q"uo\\te', "tab\tand\nline", " both ", "-x", "a b/a b"];
  return expectPatchToApply(
    names.flatMap((name): Case[] => [
      [name, file("a\n"), file("b\n")],
      [`mode/${name}`, file("a\n"), file("a\n", "100755")],
      [`new/${name}`, null, file("\0")],
    ]),
  );
});

test("git apply takes any mix of endings and diff-like lines", () => {
  const piece = fc.constantFrom(
    "a",
    "b",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "\xe9",
    "\x85",
    "-- a/x",
    "@@ ",
    "\\ No newline",
  );
  const side = fc.option(fc.array(piece, { maxLength: 60, size: "max" }).map((pieces) => file(pieces.join(""))));
  const pairs = fc.array(fc.tuple(side, side), { minLength: 40, maxLength: 40 });
  return fc.assert(
    fc.asyncProperty(pairs, (all) => expectPatchToApply(all.map((pair, index) => [`f${index}`, ...pair]))),
    { numRuns: 5, endOnFailure: true },
  );
});

test("the diff for people shows names and text as they are, and counts lines", () => {
  const [before, after] = ["é\nb\n", "é\nc\nd\n"].map((text) => contentOf(file(Buffer.from(text))));
  const { diff, additions, deletions } = describeChange("résumé.md", before ?? null, after ?? null);
  expect(diff).toContain("--- a/résumé.md\n+++ b/résumé.md\n@@ -1,2 +1,3 @@\n é\n-b\n+c\n+d\n");
  expect([additions, deletions]).toEqual([2, 1]);
});
