import type { Delivery } from "../ports/workspace.ts";
import { type Base, Problem } from "../protocol/index.ts";
import { isAncestor } from "./ancestry.ts";
import type { BaseFiles } from "./base-files.ts";
import { explain, type Git, type GitIn } from "./git.ts";
import type { Mirror, View } from "./mirror.ts";
import { collidesWith, quotePath } from "./paths.ts";
import { PROOFLOOP_IDENTITY } from "./pin.ts";
import { writeTree } from "./storage.ts";

interface Parts {
  base: Base;
  files: BaseFiles;
  mirror: Mirror;
  gitIn: GitIn;
}

const COMMITTER = `${PROOFLOOP_IDENTITY.name} <${PROOFLOOP_IDENTITY.email}>`;

function failed(cause: string, fix: string): Problem {
  return new Problem("delivery_failed", `${cause} ${fix}, then resume the task. The work is kept.`);
}

export async function deliver(delivery: Delivery, parts: Parts): Promise<{ commit: string }> {
  const { base, mirror } = parts;
  const { signal } = delivery;
  const tip = await findTip(mirror, delivery);
  if (tip) await mirror.fetch(tip, { signal });
  const known = [base.commit, tip].filter((commit) => commit !== null);

  return mirror.view(known, async (view) => {
    await view.git.bytes(["fast-import", "--quiet", "--done"], { input: changeStream(delivery, parts), signal });
    const tree = await view.git.text(["rev-parse", "refs/change^{tree}"]);
    const parents = tip ? await parentsAfter(tip, { git: view.git, tree, delivery }, parts) : known;
    if (tip && parents.length === 0) return { commit: tip };
    const input = commitText(delivery, { tree, parents, author: base.author });
    const commit = await view.git.text(["hash-object", "-t", "commit", "-w", "--stdin"], { input });
    await writeTree(view.folder, { "refs/heads/delivery": `${commit}\n` });
    await publish(view, delivery, parts, commit);
    return { commit };
  });
}

/** The parents of the next commit on a branch that exists. None when it needs no other commit. */
async function parentsAfter(
  tip: string,
  { git, tree, delivery }: { git: Git; tree: string; delivery: Delivery },
  { base: { commit: base }, mirror }: Parts,
): Promise<string[]> {
  const last = await git.text(["cat-file", "commit", tip]);
  // The commit's own text comes first, since a history that was cut short would make every repeat merge again.
  const hasBase = !base || last.includes(`\nparent ${base}\n`) || (await isAncestor(git, base, tip));
  if (hasBase && last.startsWith(`tree ${tree}\n`)) return [];
  // An amended commit keeps its trailer but not its committer.
  if (!last.endsWith(`\n${trailerOf(delivery.taskId)}`) || !last.includes(`\ncommitter ${COMMITTER} `)) {
    throw failed(
      `The branch ${delivery.branch} in ${mirror.origin.location} ends in a commit that this task did not make.`,
      "Rename or delete that branch",
    );
  }
  if (hasBase) return [tip];
  // The task has moved to a newer base. A merge brings that in without forcing, so a pull request shows only the change.
  if (!(await isAncestor(git, tip, base))) return [tip, base];
  return tree === (await git.text(["rev-parse", `${base}^{tree}`])) ? [] : [base];
}

async function findTip(mirror: Mirror, { branch, signal }: Delivery): Promise<string | null> {
  const { refs } = await mirror.listRefs(signal);
  const ref = `refs/heads/${branch}`;
  const blocker = [...refs.keys()].filter((other) => other !== ref).find(collidesWith([ref]));
  if (!blocker) return refs.get(ref) ?? null;
  const name = blocker.slice("refs/heads/".length);
  throw failed(
    `Git can't have a branch ${branch} beside the branch ${name} in ${mirror.origin.location}.`,
    `Rename that one, as with "git branch -m ${name} other-name"`,
  );
}

async function* changeStream({ checkpoint }: Delivery, { base, files }: Parts): AsyncIterable<string | Buffer> {
  yield `commit refs/change\ncommitter ${COMMITTER} 0 +0000\ndata 0\n${base.commit ? `from ${base.commit}\n` : ""}`;
  const changes = [...checkpoint.values()].filter(({ path }) => !files.refusal(path));
  // Removals go first, since a file may take the place of a folder.
  for (const { path, after } of changes) if (!after) yield `D ${quotePath(path)}\n`;
  for (const { path, after } of changes) {
    if (!after) continue;
    const bytes = await files.bytesOf(after);
    yield* [`M ${after.mode} inline ${quotePath(path)}\ndata ${bytes.length}\n`, bytes, "\n"];
  }
  yield "done\n";
}

export function trailerOf(taskId: string): string {
  return `Proofloop-Task: ${taskId}`;
}

/** Written out here, so that no clock, time zone, signing key or git setting can alter the commit's id. */
function commitText(delivery: Delivery, of: { tree: string; parents: string[]; author: Base["author"] }): string {
  const when = `${Math.floor(delivery.time / 1000)} +0000`;
  const message = delivery.message.replaceAll("\0", "").replaceAll("\r\n", "\n").trim() || delivery.branch;
  return [
    `tree ${of.tree}`,
    ...of.parents.map((parent) => `parent ${parent}`),
    `author ${of.author.name} <${of.author.email}> ${when}`,
    `committer ${COMMITTER} ${when}`,
    `\n${message}\n\n${trailerOf(delivery.taskId)}\n`,
  ].join("\n");
}

/** Neither way forces, so a branch that has moved meanwhile is left as it is. */
async function publish(view: View, delivery: Delivery, { mirror, gitIn }: Parts, commit: string): Promise<void> {
  const { branch, signal } = delivery;
  const { kind, location } = mirror.origin;
  const refspec = `refs/heads/delivery:refs/heads/${branch}`;
  const way = await mirror.way();
  const source = gitIn(way.address);
  if (kind === "local") await refuseCheckedOut(source, branch);
  const flags = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"];
  const sent =
    kind === "local"
      ? source.bytes(["fetch", ...flags, "--", view.folder, refspec], { signal })
      : view.reach(way, ["push", "--no-signed", "--no-recurse-submodules"], { refs: [refspec], signal });
  const error = await sent.then(
    () => new Error("Git left the branch as it was. The repository may no longer hold the base commit's history."),
    (reason: unknown) => reason,
  );
  // The branch decides: a push can land though its answer is lost, and a fetch can skip a ref and still succeed.
  if ((await findTip(mirror, delivery)) === commit) return;
  const fix =
    way.secrets.length > 0
      ? "Check that the GitHub token may write to it"
      : "Check that the server's user may write to it";
  const advice = `${location} did not take the branch ${branch}. ${fix}`;
  explain("delivery_failed", `${advice}, then resume the task. The work is kept.`, signal)(error);
}

async function refuseCheckedOut(source: Git, branch: string): Promise<void> {
  const worktrees = (await source.text(["worktree", "list", "--porcelain"])).split("\n\n");
  const holder = worktrees
    .map((entry) => entry.split("\n"))
    .find((lines) => lines.includes(`branch refs/heads/${branch}`));
  if (!holder) return;
  const folder = holder[0]?.slice("worktree ".length);
  throw failed(`The branch ${branch} is checked out in ${folder}.`, "Switch to another branch there");
}
