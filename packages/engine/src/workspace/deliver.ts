import type { Delivery } from "../ports/workspace.ts";
import { type Base, Problem } from "../protocol/index.ts";
import { isAncestor } from "./ancestry.ts";
import type { BaseFiles } from "./base-files.ts";
import type { Git, GitIn } from "./git.ts";
import type { Mirror } from "./mirror.ts";
import { quotePath } from "./paths.ts";
import { COMMITTER, findTip, publish, writeCommit } from "./publish.ts";

interface Parts {
  base: Base;
  files: BaseFiles;
  mirror: Mirror;
  gitIn: GitIn;
}

function failed(cause: string, fix: string, gitSaid?: string): Problem {
  const advice = `${cause} ${fix}, then resume the task. The work is kept.`;
  return new Problem("delivery_failed", gitSaid ? `${advice}\n${gitSaid}` : advice);
}

export async function deliver(delivery: Delivery, parts: Parts): Promise<{ commit: string }> {
  const { base, mirror, gitIn } = parts;
  const { branch, signal, time } = delivery;
  const destination = { mirror, gitIn, branch, signal, failed };
  const tip = await findTip(destination);
  if (tip) await mirror.fetch(tip, { signal });
  const known = [base.commit, tip].filter((commit) => commit !== null);

  return mirror.view(known, async (view) => {
    await view.git.bytes(["fast-import", "--quiet", "--done"], { input: changeStream(delivery, parts), signal });
    const tree = await view.git.text(["rev-parse", "refs/change^{tree}"]);
    const parents = tip ? await parentsAfter(tip, { git: view.git, tree, delivery }, parts) : known;
    if (tip && parents.length === 0) return { commit: tip };
    const words = delivery.message.replaceAll("\0", "").replaceAll("\r\n", "\n").trim() || branch;
    const message = `${words}\n\n${trailerOf(delivery.taskId)}`;
    const commit = await writeCommit(view.git, { tree, parents, author: base.author, time, message });
    await publish(view, commit, destination);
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
