import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import type { ScannedFile, ScanSetup } from "../../ports/sandbox.ts";
import { blobId } from "../../support/blob-id.ts";
import { type Files, git, temporaryFolder, writeFiles } from "../../testing/folders.ts";
import { createScanner } from "./scanner.ts";

const plain = (content: string | Buffer) => ({ blob: blobId(Buffer.from(content)), mode: "100644" as const });
const summary = (files: ScannedFile[]) => files.map(({ path, version }) => (version ? path : `-${path}`)).sort();

function watching(files: Files, setup: Partial<ScanSetup> = {}) {
  const root = temporaryFolder();
  writeFiles(root, files);
  const versions: ScanSetup["files"] = Object.entries(files).map(([path, content]) => [path, plain(content)]);
  return { root, scan: createScanner(root, { files: versions, exclude: [], opaqueFolders: [], ...setup }).scan };
}

test("reports each edit, new file, removal and mode once", () => {
  const { root, scan } = watching({ "a.txt": "a", "b.txt": "b", "bin/run": "r" });
  expect(scan()).toEqual([]);
  const big = Buffer.alloc(700_001, "xyz");
  writeFiles(root, { "a.txt": "A", "new/big": big });
  rmSync(join(root, "b.txt"));
  chmodSync(join(root, "bin/run"), 0o755);
  expect(scan().sort((a, b) => a.path.localeCompare(b.path))).toEqual([
    { path: "a.txt", version: plain("A"), size: 1 },
    { path: "b.txt", version: null, size: 0 },
    { path: "bin/run", version: { ...plain("r"), mode: "100755" }, size: 1 },
    { path: "new/big", version: plain(big), size: big.length },
  ]);
  expect(scan()).toEqual([]);
});

test("sees writes of the same size in quick succession, and one that puts the old time back", async () => {
  const { root, scan } = watching({ a: "000" });
  for (let round = 100; round < 300; round++) {
    writeFiles(root, { a: String(round) });
    expect(scan()).toMatchObject([{ version: plain(String(round)) }]);
  }
  await setTimeout(50);
  scan();
  const { atime, mtime } = statSync(join(root, "a"));
  writeFiles(root, { a: "new" });
  utimesSync(join(root, "a"), atime, mtime);
  expect(summary(scan())).toEqual(["a"]);
});

test("passes over exactly what git ignores, in a full scan and by path", () => {
  const files = {
    ".gitignore": "\uFEFF*.log\r\n# note\r\nbuild/\r\n/top\r\ncache/*\r\n!cache/keep\r\n",
    "pkg/.gitignore": "!build/\n[b-%]x\n![a/**/b\n!wanted.log\n/local\n",
    ...Object.fromEntries(
      ["a.log", "A.LOG", "top", "build/x", "cache/x", "cache/keep", "...", "other/local", "other/build/x"]
        .concat(
          ["top", "local", "wanted.log", "b.log", "build/x", "build/y.log", "[id]/build/x"].map((p) => `pkg/${p}`),
        )
        .map((path) => [path, "x"]),
    ),
  };
  const [whole, byPath] = [watching({}), watching({})];
  for (const { root } of [whole, byPath]) writeFiles(root, files);
  git(whole.root, "init", "--quiet");
  const expected = git(whole.root, "ls-files", "--others", "--exclude-standard").split("\n").sort();
  expect(summary(whole.scan())).toEqual(expected);
  expect(summary(byPath.scan(Object.keys(files)))).toEqual(expected);
});

test("watches tracked files in ignored folders, and skips excluded, opaque and .git folders", () => {
  const tracked = { ".gitignore": "dist/\n", "dist/keep.js": "1" };
  const { root, scan } = watching(tracked, { exclude: ["node_modules"], opaqueFolders: ["sub"] });
  const paths = ["dist/keep.js", "dist/new.js", "x/node_modules/a", "sub/a", "nested/.git/HEAD", "nested/a"];
  writeFiles(root, Object.fromEntries(paths.map((path) => [path, "2"])));
  expect(summary(scan())).toEqual(["dist/keep.js", "nested/a"]);
});

test("a new file is gone while git ignores it, and back afterwards", () => {
  const { root, scan } = watching({ ".gitignore": "" });
  writeFiles(root, { "out/a": "a" });
  expect(summary(scan())).toEqual(["out/a"]);
  writeFiles(root, { ".gitignore": "out\n" });
  expect(summary(scan())).toEqual(["-out/a", ".gitignore"]);
  writeFiles(root, { ".gitignore": "" });
  expect(summary(scan())).toEqual([".gitignore", "out/a"]);
});

test("reads links as names and never opens a FIFO", () => {
  const outside = temporaryFolder();
  writeFiles(outside, { a: "outside" });
  const { root, scan } = watching({ "folder/a": "a", pipe: "p" });
  for (const path of ["folder", "pipe"]) rmSync(join(root, path), { recursive: true });
  symlinkSync(outside, join(root, "folder"));
  execFileSync("mkfifo", [join(root, "pipe"), join(root, ".gitignore")]);
  expect(summary(scan(["folder/a", "../a"]))).toEqual(["-folder/a"]);
  expect(scan()).toEqual([
    { path: "folder", version: { ...plain(outside), mode: "120000" }, size: outside.length },
    { path: "pipe", version: null, size: 0 },
  ]);
});

test.runIf(process.platform === "linux")("names a file whose name is not UTF-8, once", () => {
  const { root, scan } = watching({});
  writeFileSync(Buffer.from(`${root}/caf\xe9`, "latin1"), "x");
  expect(summary(scan())).toEqual(["caf\uFFFD"]);
  expect(scan()).toEqual([]);
});
