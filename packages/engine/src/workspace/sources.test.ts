import { once } from "node:events";
import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commitFiles, git, temporaryFolder, temporaryRepository, writeFiles } from "../testing/folders.ts";
import { openTestProject, testRepositories } from "../testing/projects.ts";
import { fingerprint, signal, startWork } from "./testing.ts";

const pin = (repo: string, branch: string | null = null) => testRepositories().pin({ repo, branch }, signal);

function cloneOf(repo: string, ...flags: string[]): string {
  const folder = temporaryFolder();
  git(folder, "clone", "--quiet", ...flags, `file://${repo}`, ".");
  return folder;
}

test("check names the cause and the fix", async () => {
  const repo = temporaryRepository({ "src/a": "a" });
  git(repo, "branch", "develop");
  const [plain, sha256] = [temporaryFolder(), temporaryFolder()];
  git(sha256, "init", "--quiet", "--object-format=sha256");
  const cases: [string, string | null, string][] = [
    [join(plain, "absent"), null, "There is no folder"],
    [plain, null, 'not a git repository. Run "git init"'],
    [join(repo, "src"), null, `inside the repository ${repo}.`],
    [join(repo, ".git"), null, `inside the repository ${repo}.`],
    [repo, "master", "Its branches are: develop, main."],
    [repo, "main..develop", "has no branch, tag or commit"],
    [repo, "src", "has no branch, tag or commit"],
    [repo, "--all", 'begin with "-"'],
    [`file://${repo}`, "master", "Its branches are: develop, main."],
    [`file://${plain}`, null, "Git could not read"],
    [sha256, null, "SHA-256"],
  ];
  for (const [path, branch, message] of cases) {
    const refusal = { code: "invalid_input", message: expect.stringContaining(message) };
    await expect(testRepositories().check({ repo: path, branch })).rejects.toMatchObject(refusal);
  }
  commitFiles(sha256, { a: "a" });
  await expect(pin(`file://${sha256}`)).rejects.toThrow("SHA-256");
});

test.each(["", "file://"])("any revision can be the base (%j)", async (scheme) => {
  const repo = temporaryRepository({ a: "1" });
  const first = git(repo, "rev-parse", "HEAD");
  git(repo, "tag", "--annotate", "--message", "One", "v1");
  git(repo, "branch", "--move", "trunk");
  const second = commitFiles(repo, { a: "2" });
  expect((await pin(scheme + repo)).base).toMatchObject({ commit: second, branch: "trunk" });
  for (const revision of ["HEAD~1", "trunk^", "v1", first, first.slice(0, 8)]) {
    expect((await pin(scheme + repo, revision)).base).toMatchObject({ commit: first, branch: null });
  }
  git(repo, "switch", "--quiet", "--detach", first);
  expect((await pin(scheme + repo)).base).toMatchObject({ commit: first, branch: null });
});

test("a linked worktree gives its HEAD, tells of uncommitted work, and stays as it was", async () => {
  const repo = temporaryRepository({ staged: "1", unstaged: "1", gone: "1", ".gitignore": "ignored\n" });
  const linked = join(temporaryFolder(), "linked");
  git(repo, "worktree", "add", "--quiet", "-b", "side", linked);
  git(repo, "config", "user.name", "Ada");
  git(repo, "config", "core.autocrlf", "input");
  const commit = commitFiles(linked, { side: "s" });
  expect((await pin(linked)).hasUncommittedWork).toBe(false);
  writeFiles(linked, { staged: "2" });
  git(linked, "add", "staged");
  writeFiles(linked, { unstaged: "2", "new/é 1": "a\r\n", ignored: "x", ".env": "s" });
  rmSync(join(linked, "gone"));
  const before = [fingerprint(repo), fingerprint(linked)];

  expect(await pin(linked)).toMatchObject({
    base: { commit, branch: "side", author: { name: "Ada" } },
    hasUncommittedWork: true,
  });
  const project = await openTestProject(linked);
  const changes = await project.changesIn(null);
  expect(changes.map(({ path }) => path)).toEqual(["gone", "new/é 1", "staged", "unstaged"]);
  expect(String(await project.blobs.get(changes[1]?.after?.blob ?? ""))).toBe("a\n");
  expect(await project.changesIn("main")).toMatchObject([{ path: "side", after: null, deletions: 1 }]);
  expect([fingerprint(repo), fingerprint(linked)]).toEqual(before);

  const work = await startWork(project);
  await work.write("staged", "3");
  const details = { branch: "proofloop/a", message: "Fix it", taskId: "t1", time: 0, signal };
  await project.deliver({ ...details, checkpoint: work.checkpoint });
  expect([git(linked, "rev-parse", "proofloop/a^"), git(linked, "diff", "--name-only", "HEAD", "proofloop/a")]).toEqual(
    [commit, "staged"],
  );
  expect(fingerprint(linked)).toEqual(before[1]);
  expect(fingerprint(repo)).toMatchObject(before[0]);
});

test("bare, shallow and partial clones work, and so does a link to a repository", async () => {
  const repo = temporaryRepository({ a: "1" });
  commitFiles(repo, { a: "2" });
  git(repo, "config", "uploadpack.allowFilter", "true");
  const link = join(temporaryFolder(), "link");
  symlinkSync(repo, link);
  for (const source of [link, ...["--bare", "--depth=1", "--filter=blob:none"].map((flag) => cloneOf(repo, flag))]) {
    const before = fingerprint(source);
    const work = await startWork(await openTestProject(source));
    expect(await work.sh("git log -p > /dev/null && git status --short && cat a")).toBe("2");
    expect(fingerprint(source)).toEqual(before);
  }
});

test("the server's GIT_DIR does not reach git", async () => {
  const [repo, other] = [temporaryRepository({ a: "1" }), temporaryRepository({ b: "2" })];
  const repositories = testRepositories({ env: { PATH: process.env.PATH, GIT_DIR: join(other, ".git") } });
  expect([...(await openTestProject(repo, {}, repositories)).files.keys()]).toEqual(["a"]);
});

test("tasks that start at once share a mirror, which outlives the source and is refilled when lost", async () => {
  const [home, repo] = [temporaryFolder(), temporaryRepository({ a: "0" })];
  const repositories = testRepositories({ home });
  for (const a of ["1", "2"]) commitFiles(repo, { a });
  const branches = ["HEAD~2", "HEAD~1", "HEAD", "HEAD", "HEAD"];
  const pins = await Promise.all(branches.map((branch) => repositories.pin({ repo, branch }, signal)));
  const { settings } = await openTestProject(null);
  const readAll = () =>
    Promise.all(
      pins.map(async ({ base }) => {
        const project = await repositories.open(base, async () => settings);
        return project.read("a").then(String).finally(project.close);
      }),
    );
  const mirrors = readdirSync(join(home, "mirrors"));
  expect(mirrors).toHaveLength(1);
  for (const lost of [join(mirrors[0] ?? "", "objects/pack"), "."]) {
    rmSync(join(home, "mirrors", lost), { recursive: true });
    expect(await readAll()).toEqual(["0", "1", "2", "2", "2"]);
  }
  rmSync(join(repo, ".git"), { recursive: true });
  expect(await readAll()).toEqual(["0", "1", "2", "2", "2"]);
  rmSync(join(home, "mirrors"), { recursive: true });
  await expect(readAll()).rejects.toMatchObject({ code: "repository_error" });
  await expect.poll(() => readdirSync(join(home, "workspaces"))).toEqual([]);
});

test("cancelling ends a git that waits on a silent server", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const controller = new AbortController();
  const repo = `git://127.0.0.1:${(server.address() as AddressInfo).port}/a`;
  const pinning = testRepositories().pin({ repo, branch: null }, controller.signal);
  const [socket] = (await once(server, "connection")) as [Socket];
  const hungUp = once(socket.resume(), "close");
  controller.abort(new Error("Cancelled"));
  await expect(pinning).rejects.toThrow(/^Cancelled$/);
  await hungUp;
});

test("submodules and LFS files are named as missing, and stay out of the change", async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12\n`;
  const repo = temporaryRepository({ ".gitattributes": "*.png filter=lfs\n", "a.png": pointer, b: "b".repeat(200) });
  git(repo, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor/lib`);
  git(repo, "commit", "--quiet", "--message", "Add a submodule");
  const project = await openTestProject(repo);
  expect(await project.missingParts()).toEqual([
    expect.stringMatching(/^Submodules .*: vendor\/lib\.$/),
    expect.stringMatching(/^Git LFS .*: a\.png\.$/),
  ]);
  const work = await startWork(project);
  expect(await work.sh("git status --short; touch vendor/lib/x")).toBe("");
  expect(await work.snapshot()).toEqual({ updates: [], leftOut: [] });
});
