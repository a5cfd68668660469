import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import type { Sandboxes } from "../ports/sandbox.ts";
import { blobId } from "../support/blob-id.ts";
import { commitFiles, type Files, git, temporaryFolder, temporaryRepository } from "../testing/folders.ts";
import { openTestProject, testRepositories } from "../testing/projects.ts";
import { describeKinds, testSandboxes } from "../testing/sandboxes.ts";
import { signal, startWork, unwatched } from "./testing.ts";

const workOn = async (files: Files, settings = {}, options = {}) =>
  startWork(await openTestProject(temporaryRepository(files), settings, testRepositories(options)));

describeKinds(["none", "bubblewrap", "docker"], (kind) => {
  test("git works in the sandbox, and no commit there holds a denied file", async () => {
    const repo = temporaryRepository({ "a.txt": "one\n", "notes.txt": "SECRET-1", "clés/old one.pem": "SECRET-2" });
    git(repo, "mv", "notes.txt", ".env");
    git(repo, "rm", "-rq", "clés");
    commitFiles(repo, { "lib/b.txt": "b\n", "lib/.env.local": "SECRET-3" }, "Second\n\nM 100644 abc .env");
    const project = await openTestProject(repo, {}, testRepositories({ sandboxes: testSandboxes(kind) }));
    const work = await startWork(project);

    expect(await work.sh("git status --short; git fsck --no-dangling; git log --format=%s")).toBe("Second\nAdd files");
    expect(await work.sh("git log -p; git cat-file --batch-all-objects --batch; grep -rh . *")).not.toContain("SECRET");
    expect(await work.sh("git log -1 --format=%b")).toBe("M 100644 abc .env");
    expect(await work.sh("echo two >> lib/b.txt; git diff")).toContain("+two");
    await work.sh("git stash -q && git stash pop -q && git commit -qam Mine");
    await work.snapshot();
    expect(work.changed()).toEqual(["lib/b.txt"]);
    expect([[...project.files.keys()], await project.read(".env")]).toEqual([["a.txt", "lib/b.txt"], null]);
  });

  test("setup starts warm from a clean run, and never from what an agent touched", async () => {
    const setup = `ls node_modules ~/.cache > seen 2>/dev/null; mkdir -p node_modules ~/.cache
      touch node_modules/dep ~/.cache/download; ln -sfn /etc node_modules/link`;
    const repositories = testRepositories({ sandboxes: testSandboxes(kind) });
    const repo = temporaryRepository({ "package.json": "{}" });
    const seenAfter = async (first?: string) => {
      const work = await startWork(await openTestProject(repo, { setup }, repositories));
      if (first) await work.sh(first);
      await work.workspace.setUp(unwatched);
      const seen = await work.sh("grep -v : seen | sort | xargs; test -L node_modules/link && touch node_modules/late");
      expect(await work.sh("ls -A ~")).not.toContain(".tar");
      return seen;
    };
    expect(await seenAfter("mkdir node_modules; touch node_modules/planted")).toBe("planted");
    expect(await seenAfter()).toBe("");
    expect(await seenAfter()).toBe("dep download link");
    commitFiles(repo, { "a.js": "" });
    expect(await seenAfter()).toBe("dep download link");
    commitFiles(repo, { "package-lock.json": "{}" });
    expect(await seenAfter()).toBe("");
  });
});

test("what a program has written before setup is not saved for other tasks", async () => {
  const [repo, repositories] = [temporaryRepository({ "package.json": "{}" }), testRepositories()];
  const open = async () => startWork(await openTestProject(repo, { setup: "mkdir -p node_modules" }, repositories));
  const first = await open();
  await buffer((await first.workspace.sandbox.startProgram("mkdir -p node_modules/planted")).output);
  await first.workspace.setUp(unwatched);
  const second = await open();
  await second.workspace.setUp(unwatched);
  expect([await first.sh("ls node_modules"), await second.sh("ls node_modules")]).toEqual(["planted", ""]);
});

test("files are the bytes of their blobs, and a clean history keeps its ids", async () => {
  const repo = temporaryRepository({ "lf.txt": "$Id$\n", "crlf.txt": "a\r\n" });
  const head = commitFiles(repo, {});
  commitFiles(repo, { "sub/.gitattributes": "* text eol=crlf ident\n", "sub/lf.txt": "$Id$\n" });
  const work = await startWork(await openTestProject(repo));
  expect(await work.sh("cat sub/lf.txt crlf.txt; git status -s; git rev-parse HEAD~")).toBe(`$Id$\na\r\n${head}`);
  expect(await work.snapshot()).toEqual({ updates: [], leftOut: [] });
});

test("a snapshot holds what commands changed, and an overlay rebuilds it elsewhere", async () => {
  const project = await openTestProject(temporaryRepository({ "a b.txt": "1\n2\n", f: "f", "d/x": "x", run: "r" }));
  const work = await startWork(project);
  await work.sh(`echo 3 >> "a b.txt"; rm -r f d; mkdir f; printf '\\0' > f/bin; ln -s /etc d; chmod +x run
    git init -q nested; echo n > nested/n; mkdir -p node_modules f/__pycache__; touch node_modules/a f/__pycache__/a`);
  await work.snapshot();
  expect(work.changed()).toEqual(["a b.txt", "d", "d/x", "f", "f/bin", "nested/n", "run"]);
  expect(work.checkpoint.get("a b.txt")).toMatchObject({ additions: 1, deletions: 0, size: 6, binary: false });
  expect(work.checkpoint.get("f/bin")).toMatchObject({ binary: true });
  expect(String(await project.blobs.get(blobId(Buffer.from("1\n2\n"))))).toBe("1\n2\n");

  // The removals that make room for a path need not be named.
  const present = [...work.checkpoint.values()].filter(({ after }) => after);
  const copy = await startWork(project, new Map(present.map(({ path, after }) => [path, after])));
  await copy.snapshot();
  expect(copy.checkpoint).toEqual(work.checkpoint);
  expect(await copy.sh("readlink d; test -x run")).toBe("/etc");

  const { updates } = await work.write("a b.txt", "1\n2\n");
  expect(updates).toMatchObject([{ diff: "", after: project.files.get("a b.txt") }]);
});

test("a tracked file in an ignored folder counts, and an ignored one is reported once", async () => {
  const work = await workOn({ ".gitignore": "dist/\nlocal.json\n", "dist/keep.js": "1" });
  expect((await work.write("dist/keep.js", "1")).leftOut).toEqual([]);
  await work.write("dist/keep.js", "2");
  expect((await work.write("local.json", "1")).leftOut).toEqual([{ path: "local.json", reason: "ignored" }]);
  expect((await work.write("local.json", "2")).leftOut).toEqual([]);
  await work.write("later", "x");
  expect((await work.write(".gitignore", "local.json\nlater\n")).leftOut).toEqual([
    { path: "later", reason: "ignored" },
  ]);
  expect(work.changed()).toEqual([".gitignore", "dist/keep.js"]);
});

test("denied, oversized and badly named files are left out, once each", async () => {
  const limits = { fileBytes: 10, changeBytes: 15 };
  const work = await workOn({ "conf/.env": "s", "conf/a": "a" }, { deny: ["*.db"] }, { limits });
  await work.sh(`echo x | tee .ENV a.db git~1; seq 20 > big; seq 5 | tee one two; rm -r conf; touch conf`);
  expect((await work.snapshot()).leftOut).toEqual([
    { path: ".ENV", reason: "denied" },
    { path: "a.db", reason: "denied" },
    { path: "big", reason: "file_too_large" },
    { path: "conf", reason: "denied" },
    { path: "git~1", reason: "bad_name" },
    { path: "two", reason: "change_too_large" },
  ]);
  await work.sh("rm one");
  expect((await work.snapshot()).leftOut).toEqual([]);
  expect(work.changed()).toEqual(["conf/a", "two"]);
});

test("a flood of new files stops at 5,000 and keeps the edits", async () => {
  const work = await workOn({ z: "z" });
  await work.sh("seq 5003 | xargs touch; echo >> z");
  expect((await work.snapshot()).leftOut).toHaveLength(4);
  expect([work.checkpoint.size, work.checkpoint.has("z")]).toEqual([5000, true]);
});

test("a scan's paths and hashes are not taken on trust", async () => {
  const real = testSandboxes();
  const version = { blob: "0".repeat(40), mode: "100644" as const };
  const paths = ["../a", "/a", "a", "b/.Git/config", "b/.g\u200cit/x"];
  const scan = async () => paths.map((path) => ({ path, version, size: 1 }));
  const sandboxes: Sandboxes = { ...real, open: async (spec) => ({ ...(await real.open(spec)), scan }) };
  const work = await workOn({ a: "a" }, {}, { sandboxes });
  const { updates, leftOut } = await work.write("a", "new");
  expect(updates).toMatchObject([{ path: "a", after: { blob: blobId(Buffer.from("new")) } }]);
  expect(leftOut.map(({ reason }) => reason)).toEqual(Array(4).fill("bad_name"));
});

test("what setup and checks generate stays out until an agent changes it on purpose", async () => {
  const setup = "echo setup | tee lock gen.js other.js; rm stale";
  const work = await workOn({ lock: "base\n", stale: "s" }, { setup });
  await work.sh("touch early");
  expect(await work.workspace.setUp(unwatched)).toMatchObject({ exitCode: 0, head: "setup\n" });
  expect(await work.workspace.setUp(unwatched)).toBeNull();
  await work.sh("touch report.xml");
  await work.snapshot({ newFilesAreGenerated: true });
  await work.sh("echo more | tee -a other.js report.xml");
  await work.snapshot();
  expect(work.changed()).toEqual(["early"]);

  await work.write("gen.js", "setup\n");
  await work.write("lock", "mine\n");
  expect(work.changed()).toEqual(["early", "gen.js", "lock"]);
  await work.write("lock", "setup\n");
  expect(work.changed()).toEqual(["early", "gen.js"]);
});

test("setup runs again after a failure, and can't undo an overlay's version", async () => {
  const project = await openTestProject(temporaryRepository({ lock: "base" }), {
    setup: "echo setup > lock; test -e tried || { touch tried; exit 3; }",
  });
  const mine = { blob: await project.blobs.put(Buffer.from("mine")), mode: "100644" as const };
  const work = await startWork(project, new Map([["lock", mine]]));
  expect(await work.workspace.setUp(unwatched)).toMatchObject({ exitCode: 3 });
  expect(await work.workspace.setUp(unwatched)).toMatchObject({ exitCode: 0 });
  expect((await work.snapshot()).updates).toMatchObject([{ path: "lock", after: mine }]);
});

test("restore undoes everything but ignored and generated files", async () => {
  const work = await workOn({ ".gitignore": "out\n", a: "a\n", "d/b": "b\n" }, { setup: "touch gen out" });
  await work.workspace.setUp(unwatched);
  await work.write("new", "kept\n");
  await work.sh("echo stray > .gitignore; touch stray; echo x > a; rm -r new d; ln -s /tmp d; mkdir new; touch new/x");
  await work.workspace.restore(work.checkpoint);
  expect(await work.sh("ls | xargs; cat a d/b new")).toBe("a d gen new out\na\nb\nkept");
  expect((await work.snapshot()).updates).toEqual([]);
});

test("an empty workspace works with no repository", async () => {
  const work = await startWork(await openTestProject(null));
  await work.sh("echo a > a; git add a; git commit -qm First");
  await work.snapshot();
  expect(work.changed()).toEqual(["a"]);
});

test("closing removes the files, and reap removes only what an earlier start left", async () => {
  const home = temporaryFolder();
  const [earlier, later] = [testRepositories({ home }), testRepositories({ home })];
  const repo = temporaryRepository({ a: "a" });
  const left = await (await openTestProject(repo, {}, earlier)).openWorkspace(new Map(), signal);
  await left.sandbox.close();
  const work = await startWork(await openTestProject(repo, {}, later));
  await later.reap();
  expect(existsSync(left.sandbox.root)).toBe(false);
  await work.sh("mkdir ~/locked; touch ~/locked/a; chmod 500 ~/locked");
  await Promise.all([work.workspace.close(), work.workspace.close()]);
  expect(readdirSync(join(home, "workspaces"))).toEqual([]);
});
