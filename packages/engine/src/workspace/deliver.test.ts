import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Project } from "../ports/workspace.ts";
import { commitFiles, type Files, git, temporaryFolder, temporaryRepository, writeFiles } from "../testing/folders.ts";
import { openTestProject } from "../testing/projects.ts";
import { describeChange } from "./patch.ts";
import { fingerprint, signal, startWork } from "./testing.ts";

const branch = "proofloop/gentle-fox-42";
const details = { branch, message: "Fix it\n\nBecause.", taskId: "t1", time: 1_700_000_000_000, signal };

async function deliver(project: Project, files: Files, taskId = "t1"): Promise<string> {
  const checkpoint = new Map();
  for (const [path, content] of Object.entries(files)) {
    const bytes = Buffer.from(content);
    const version = { blob: await project.blobs.put(bytes), mode: "100644" as const };
    checkpoint.set(path, describeChange(path, null, { bytes, version }));
  }
  return (await project.deliver({ ...details, checkpoint, taskId })).commit;
}

function installHook(gitFolder: string, name: string, script: string): void {
  writeFiles(gitFolder, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(gitFolder, "hooks", name), 0o755);
}

const refusal = (text: string) => ({ code: "delivery_failed", message: expect.stringContaining(text) });

test("a local repository gains the branch and its objects, and none of its hooks run", async () => {
  const repo = temporaryRepository({ ".env": "s", "d/x": "x", run: "r" });
  for (const hook of ["reference-transaction", "post-index-change", "pre-receive", "post-update", "pre-auto-gc"]) {
    installHook(join(repo, ".git"), hook, `touch "${repo}/${hook}-ran"`);
  }
  const before = fingerprint(repo);
  const project = await openTestProject(repo);
  const work = await startWork(project);
  await work.sh(`rm -r d; ln -s run d; chmod +x run; printf 'a\\r\\n' > 'é "1"'; echo mine > .env`);
  await work.snapshot();
  await project.deliver({ ...details, checkpoint: work.checkpoint });

  const after = fingerprint(repo);
  expect(after).toMatchObject(before);
  const gained = Object.keys(after).filter((path) => !(path in before) && !path.startsWith(".git/objects/"));
  expect(gained.sort()).toEqual([`.git/logs/refs/heads/${branch}`, `.git/refs/heads/${branch}`]);
  await work.sh("git add -A; git rm -q --cached .env");
  const listing = git(repo, "-c", "core.quotePath=false", "ls-tree", branch).split("\n");
  expect(listing.slice(1).join("\n")).toBe(await work.sh("git ls-tree $(git write-tree)"));
  expect(git(repo, "show", `${branch}:.env`)).toBe("s");
  expect(git(repo, "log", "--format=%s|%an|%at|%(trailers)", `main..${branch}`)).toBe(
    "Fix it|Proofloop|1700000000|Proofloop-Task: t1",
  );
  expect(git(repo, "fsck", "--strict")).toBe("");
});

describe.each(["local", "remote"])("%s", (kind) => {
  function origin(...flags: string[]): { folder: string; repo: string } {
    const seed = temporaryRepository({ a: "first" });
    commitFiles(seed, { a: "base" });
    const folder = temporaryFolder();
    git(folder, "clone", "--quiet", ...flags, ...(kind === "remote" ? ["--bare"] : []), `file://${seed}`, ".");
    return { folder, repo: kind === "remote" ? `file://${folder}` : folder };
  }

  test("a repeat gives the same commit, and a later change stacks on it", async () => {
    const { folder, repo } = origin();
    const first = await deliver(await openTestProject(repo), { a: "1", b: "b" });
    git(folder, "branch", "-D", branch);
    const project = await openTestProject(repo);
    expect(await deliver(project, { b: "b", a: "1" })).toBe(first);
    expect(await deliver(project, { b: "b", a: "1" })).toBe(first);
    const second = await deliver(project, { a: "2" });
    expect(git(folder, "rev-list", `main..${branch}`)).toBe(`${second}\n${first}`);
    expect(git(folder, "diff", "--name-only", "main", branch)).toBe("a");
  });

  test("a branch that is someone else's, or blocked, is left alone", async () => {
    const { folder, repo } = origin();
    const project = await openTestProject(repo);
    git(folder, "branch", "proofloop");
    await expect(deliver(project, { a: "1" })).rejects.toMatchObject(refusal("git branch -m proofloop"));
    git(folder, "branch", "-D", "proofloop");
    const theirs = await deliver(project, { a: "1" }, "t11");
    await expect(deliver(project, { a: "2" })).rejects.toMatchObject(refusal("this task did not make"));
    expect(git(folder, "rev-parse", branch)).toBe(theirs);
  });

  test("a repository with no commits gets a root commit", async () => {
    const folder = temporaryFolder();
    git(folder, "init", "--quiet", "--initial-branch=trunk", ...(kind === "remote" ? ["--bare"] : []));
    const commit = await deliver(await openTestProject(kind === "remote" ? `file://${folder}` : folder), { a: "1" });
    expect(git(folder, "rev-list", "--all")).toBe(commit);
    expect(git(folder, "symbolic-ref", "HEAD")).toBe("refs/heads/trunk");
  });

  test("a shallow clone takes the branch", async () => {
    const { folder, repo } = origin("--depth=1");
    expect(await deliver(await openTestProject(repo), { a: "1" })).toBe(git(folder, "rev-parse", branch));
  });

  test("a base that has been amended away since is brought back", async () => {
    const { folder, repo } = origin();
    const project = await openTestProject(repo);
    for (const ref of git(folder, "for-each-ref", "--format=%(refname)").split("\n")) {
      git(folder, "update-ref", "--no-deref", ref, `${project.base.commit}^`);
    }
    git(folder, "reflog", "expire", "--expire=now", "--all");
    git(folder, "gc", "--quiet", "--prune=now");
    expect(() => git(folder, "cat-file", "-e", `${project.base.commit}`)).toThrow();
    await deliver(project, { a: "1" });
    expect(git(folder, "show", `${branch}^:a`)).toBe("base");
  });
});

test("a branch that is checked out, or that a person amended, is not advanced", async () => {
  const repo = temporaryRepository({ a: "base" });
  const project = await openTestProject(repo);
  const commit = await deliver(project, { a: "1" });
  const linked = join(temporaryFolder(), "linked");
  git(repo, "worktree", "add", "--quiet", linked, branch);
  expect(await deliver(project, { a: "1" })).toBe(commit);
  await expect(deliver(project, { a: "2" })).rejects.toMatchObject(refusal(`checked out in ${linked}`));
  writeFiles(linked, { a: "theirs" });
  git(linked, "commit", "--quiet", "--all", "--amend", "--no-edit");
  git(repo, "worktree", "remove", linked);
  await expect(deliver(project, { a: "2" })).rejects.toMatchObject(refusal("this task did not make"));
});

test("a remote's refusal reaches the person", async () => {
  const folder = temporaryFolder();
  git(folder, "clone", "--quiet", "--bare", temporaryRepository({ a: "base" }), ".");
  installHook(folder, "pre-receive", "echo Frozen for the release >&2; exit 1");
  const project = await openTestProject(`file://${folder}`);
  await expect(deliver(project, { a: "1" })).rejects.toMatchObject(refusal("Frozen for the release"));
});
