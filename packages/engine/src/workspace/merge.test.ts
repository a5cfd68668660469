import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { advance } from "../runtime/checkpoint-events.ts";
import { commitFiles, git, temporaryRepository } from "../testing/folders.ts";
import { openTestProject, testRepositories } from "../testing/projects.ts";
import { filesWithMarkers } from "./merge-lines.ts";
import { signal } from "./testing.ts";

const sh = (cwd, line) => execFileSync("sh", ["-ec", line], { cwd });
const LINES = "1\n2\n3\n4\n5\n";

/** Makes the task's change and the base's with a shell line each, and carries the first onto the second. */
async function carry(files, { task, base, deny = [] }) {
  const repo = temporaryRepository(files);
  const repositories = testRepositories();
  const old = await openTestProject(repo, {}, repositories);
  git(repo, "switch", "--quiet", "--create", "task");
  sh(repo, task);
  commitFiles(repo, {});
  const change = advance(new Map(), await old.changesIn("task"));
  git(repo, "switch", "--quiet", "main");
  sh(repo, base);
  commitFiles(repo, {});
  const project = await openTestProject(repo, { deny }, repositories);
  const { updates, conflicts } = await project.merge(change);
  expect(updates.map(({ path }) => path).sort()).toEqual([...change.keys()].sort());
  return { repo, repositories, old, change, project, conflicts, merged: advance(change, updates) };
}

const delivery = { branch: "proofloop/x", message: "Fix it", taskId: "t1", time: 1_700_000_000_000, signal };

test("a clean merge gives the tree that git's own merge gives", async () => {
  const { repo, project, conflicts, merged } = await carry(
    { both: LINES, latin: LINES.replaceAll("\n", "\r\n"), run: "r", bin: "\0a", same: "s", gone: "g", d: "file" },
    {
      task: `printf 'one\\n2\\n3\\n4\\n5\\n' > both; printf '\\351\\r\\n2\\r\\n3\\r\\n4\\r\\n5\\r\\n' > latin; chmod +x run
        printf '\\0b' > bin; echo t > same; rm gone d; mkdir d; echo in > d/f; ln -s run link`,
      base: `printf '1\\n2\\n3\\n4\\nfive\\n' > both; printf '1\\r\\n2\\r\\n3\\r\\n4\\r\\n\\377' > latin; echo new > run
        chmod +x bin; echo t > same; rm gone; echo theirs > other`,
    },
  );
  expect(conflicts).toEqual([]);
  expect([...merged.keys()].sort()).toEqual(["bin", "both", "d", "d/f", "latin", "link", "run"]);
  const { commit } = await project.deliver({ ...delivery, checkpoint: merged });
  git(repo, "merge", "--quiet", "--no-edit", "task");
  expect(git(repo, "ls-tree", "-r", commit)).toBe(git(repo, "ls-tree", "-r", "main"));
});

test("each kind of conflict is named, and only lines are left in the change", async () => {
  const { project, conflicts, merged } = await carry(
    { text: LINES, theirs: "a", ours: "a", bin: "\0a", link: "a", secret: "a" },
    {
      task: `echo task | tee text theirs added place secret; rm ours link; ln -s x link; printf '\\0b' > bin
        mkdir below; echo task > below/f`,
      base: `echo base | tee text ours added link below; rm theirs; printf '\\0c' > bin; mkdir place; echo base > place/f`,
      deny: ["secret"],
    },
  );
  expect(Object.fromEntries(conflicts.map(({ path, kind }) => [path, kind]))).toEqual({
    text: "lines",
    added: "lines",
    theirs: "removed_by_base",
    ours: "removed_by_task",
    bin: "binary",
    link: "link",
    place: "folder",
    "below/f": "folder",
    secret: "denied",
  });
  expect([...merged.keys()].sort()).toEqual(["added", "text"]);
  expect(await filesWithMarkers(merged, project.blobs)).toEqual(["added", "text"]);
});

test("a branch from the old base gains the new one by a merge commit, once", async () => {
  const { repo, old, change, project, merged } = await carry({ a: "a" }, { task: "echo 1 > a", base: "echo 2 > b" });
  const { commit: first } = await old.deliver({ ...delivery, checkpoint: change });
  const { commit } = await project.deliver({ ...delivery, checkpoint: merged });
  expect(git(repo, "log", "-1", "--format=%P", commit)).toBe(`${first} ${project.base.commit}`);
  expect(git(repo, "diff", "--name-only", `main...${commit}`)).toBe("a");
  expect(await project.deliver({ ...delivery, checkpoint: merged })).toEqual({ commit });
});

test("a branch that the new base has merged needs no commit until there is more", async () => {
  const { repo, repositories, old, change } = await carry({ a: "a" }, { task: "echo 1 > a", base: "echo 2 > b" });
  const { commit } = await old.deliver({ ...delivery, checkpoint: change });
  git(repo, "merge", "--quiet", "--no-edit", commit);
  expect(await repositories.movement(old.base, { delivered: commit, signal })).toMatchObject({
    commits: 3,
    hasDelivery: true,
    paths: ["a", "b"],
  });
  const project = await openTestProject(repo, {}, repositories);
  expect(await repositories.movement(project.base, { delivered: commit, signal })).toBeNull();
  expect(await project.deliver({ ...delivery, checkpoint: new Map() })).toEqual({ commit });
  sh(repo, "echo more > c");
  const more = await project.deliver({ ...delivery, checkpoint: advance(new Map(), await project.changesIn(null)) });
  expect(git(repo, "log", "-1", "--format=%P", more.commit)).toBe(project.base.commit);

  git(repo, "commit", "--quiet", "--amend", "--message", "Rewritten");
  expect(await repositories.movement(project.base, { delivered: null, signal })).toMatchObject({ commits: null });
});
