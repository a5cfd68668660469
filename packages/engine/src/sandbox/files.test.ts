import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SandboxKind } from "../protocol/index.ts";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { describeKinds, openTestSandbox, runLine } from "../testing/sandboxes.ts";

const FOLLOW = { maxBytes: 20_000_000, link: "follow" } as const;
const EVERYWHERE = { path: ".", glob: null, maxMatches: 10 };
const text = Buffer.from("text");

describeKinds(SandboxKind.options, (kind) => {
  test("writes, reads, lists and removes exact bytes under exact names", async () => {
    const sandbox = await openTestSandbox({ "made by worker": "x" }, kind);
    const [path, bytes] = ["app/[id]/résumé 1.md", randomBytes(10_000_000)];
    expect(await sandbox.write(path, bytes)).toEqual({ path });
    const read = await sandbox.read(`./${path}`, FOLLOW);
    expect("bytes" in read && read.path === path && read.bytes.equals(bytes)).toBe(true);
    expect(await sandbox.read(path, { ...FOLLOW, maxBytes: 9 })).toEqual({ failure: "too_large", size: 10_000_000 });
    expect(await runLine(sandbox, "echo y >>'made by worker' && ln -s app link")).toMatchObject({ exitCode: 0 });
    expect(await sandbox.list(".")).toEqual({
      entries: [
        { name: "app", kind: "folder", size: 0 },
        { name: "link", kind: "link", size: 3 },
        { name: "made by worker", kind: "file", size: 3 },
      ],
    });
    expect(await sandbox.read("app", FOLLOW)).toEqual({ failure: "is_folder" });
    expect(await sandbox.write("app", text)).toEqual({ failure: "is_folder" });
    expect(await sandbox.write(`${path}/x`, text)).toEqual({ failure: "not_folder" });
    expect(await sandbox.list(path)).toEqual({ failure: "not_folder" });
    await sandbox.remove("link");
    await sandbox.remove(path);
    await sandbox.remove(path);
    expect(await sandbox.read(path, FOLLOW)).toEqual({ failure: "missing" });
    expect(await sandbox.list("app/[id]")).toEqual({ entries: [] });
  });

  test("a write without a mode follows links and keeps the mode, and one with a mode replaces", async () => {
    const sandbox = await openTestSandbox({ "run.sh": "old", "folder/a": "a" }, kind);
    await runLine(sandbox, "chmod 750 run.sh; ln -s $PWD/run.sh link");
    expect(await sandbox.write("link", text)).toEqual({ path: "run.sh" });
    expect(statSync(join(sandbox.folder, "work/run.sh")).mode & 0o777).toBe(0o750);
    expect(await sandbox.read("link", FOLLOW)).toEqual({ path: "run.sh", bytes: text, mode: "100755" });
    for (const [path, mode] of [
      ["link", "100644"],
      ["folder", "100755"],
      ["run.sh", "120000"],
    ] as const) {
      await sandbox.write(path, text, mode);
      expect(await sandbox.read(path, { ...FOLLOW, link: "read" })).toEqual({ path, bytes: text, mode });
    }
  });

  test("no operation leaves the workspace or hangs on a pipe", async () => {
    const outside = temporaryFolder();
    writeFiles(outside, { secret: "secret" });
    const sandbox = await openTestSandbox({}, kind);
    await runLine(sandbox, `ln -s ${outside} out; ln -s ${outside}/new dangling; ln -s loop loop; mkfifo pipe`);
    for (const path of ["out/secret", "dangling", "../home/x", `${outside}/secret`, "missing/../out/secret"]) {
      expect(await sandbox.read(path, FOLLOW)).toEqual({ failure: "outside" });
      expect(await sandbox.write(path, text)).toEqual({ failure: "outside" });
    }
    expect(await sandbox.write("out/secret", text, "100644")).toEqual({ failure: "outside" });
    expect(await sandbox.list("out")).toEqual({ failure: "outside" });
    expect(await sandbox.search({ ...EVERYWHERE, pattern: "secret" })).toEqual({ matches: [], more: false });
    expect(await sandbox.search({ ...EVERYWHERE, pattern: "secret", path: "out" })).toEqual({ error: "out: outside" });
    await sandbox.remove("out/secret");
    expect([readdirSync(outside), readFileSync(join(outside, "secret"), "utf8")]).toEqual([["secret"], "secret"]);
    for (const path of ["pipe", "loop"]) {
      expect(await sandbox.read(path, FOLLOW)).toEqual({ failure: "unreadable" });
      expect(await sandbox.write(path, text)).toEqual({ failure: "unreadable" });
      expect(await sandbox.search({ ...EVERYWHERE, pattern: "x", path })).toEqual({ error: `${path}: unreadable` });
    }
  });

  test("search sees dotfiles but not .git or ignored files, and cuts a long line around its match", async () => {
    const sandbox = await openTestSandbox(
      {
        ".gitignore": "ignored.js\n",
        ".config/a.txt": "one\r\n-needle\r\n",
        ".git/needle": "needle",
        "ignored.js": "needle",
        "bundle.js": `${"é".repeat(500_000)}needle${"x".repeat(1_000_000)}\n`,
        "latin.txt": Buffer.from("caf\xe9 needle\n", "latin1"),
      },
      kind,
    );
    const dotfile = { path: ".config/a.txt", line: 2, text: "-needle", cutCharacters: 0 };
    const piece = `${"é".repeat(100)}needle${"x".repeat(194)}`;
    const bundle = { path: "bundle.js", line: 1, text: piece, cutCharacters: 1_499_706 };
    const latin = { path: "latin.txt", line: 1, text: "caf\ufffd needle", cutCharacters: 0 };
    const search = (query: object) => sandbox.search({ ...EVERYWHERE, pattern: "needle", ...query });
    expect(await search({})).toEqual({ matches: [dotfile, bundle, latin], more: false });
    expect(await search({ maxMatches: 1 })).toEqual({ matches: [dotfile], more: true });
    expect(await search({ glob: "*.{js,ts}" })).toEqual({ matches: [bundle], more: false });
    expect(await search({ glob: "*.none" })).toEqual({ matches: [], more: false });
    expect(await search({ pattern: "-needle$", path: ".config" })).toEqual({ matches: [dotfile], more: false });
    expect(await search({ pattern: "(" })).toEqual({ error: expect.stringContaining("unclosed group") });
  });
});
