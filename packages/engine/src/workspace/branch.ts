import { join } from "node:path";
import type { Branch } from "../ports/workspace.ts";
import { Problem } from "../protocol/index.ts";
import { isAncestor } from "./ancestry.ts";
import { explain, type Git } from "./git.ts";
import { type MirrorParts, openMirror, type View } from "./mirror.ts";
import type { Origin } from "./origin.ts";
import { PROOFLOOP_IDENTITY } from "./pin.ts";
import { type Destination, findTip, publish, writeCommit } from "./publish.ts";

function failed(cause: string, fix: string, gitSaid?: string): Problem {
  return new Problem("repository_error", `${cause} ${fix}.${gitSaid ? `\n${gitSaid}` : ""}`);
}

/** The files of `tip` without what `commit` changed. Null when a later commit has changed the same file. */
async function treeWithout(
  { git, folder }: View,
  { commit, tip }: { commit: string; tip: string },
): Promise<string | null> {
  const env = { GIT_INDEX_FILE: join(folder, "index") };
  await git.bytes(["read-tree", "-i", "-m", "--aggressive", commit, tip, `${commit}^`], { env });
  const isClean = (await git.text(["ls-files", "--unmerged"], { env })) === "";
  return isClean ? git.text(["write-tree"], { env }) : null;
}

function treeOf(git: Git, commit: string): Promise<string> {
  return git.text(["rev-parse", `${commit}^{tree}`]);
}

export function openBranch(origin: Origin, wish: { branch: string; signal: AbortSignal }, parts: MirrorParts): Branch {
  const { signal } = wish;
  const mirror = openMirror(origin, parts);
  const destination: Destination = { ...wish, mirror, gitIn: parts.gitIn, failed };

  async function within<Result>(wanted: (string | null)[], use: (view: View) => Promise<Result>): Promise<Result> {
    const commits = [...new Set(wanted)].filter((commit) => commit !== null);
    for (const commit of commits) await mirror.fetch(commit, { signal });
    return mirror
      .view(commits, use)
      .catch(explain("repository_error", `Git failed on the branch ${wish.branch}.`, signal));
  }

  /** A commit has the same id each time that it is made, so a repeat finds it on the branch. */
  async function putOn(
    view: View,
    commit: string,
    { expected, tip }: Record<"expected" | "tip", string | null>,
  ): Promise<boolean> {
    if (tip !== expected) return tip !== null && isAncestor(view.git, commit, tip);
    await publish(view, commit, destination);
    return true;
  }

  return {
    async tips(main) {
      const { refs, head } = await mirror.listRefs(signal);
      const mainRef = main === null ? (head ?? "HEAD") : `refs/heads/${main}`;
      return { tip: refs.get(`refs/heads/${wish.branch}`) ?? null, main: refs.get(mainRef) ?? null };
    },

    contains: (newer, older) => within([newer], ({ git }) => isAncestor(git, older, newer)),

    commitsBetween: (older, newer) =>
      within([older, newer], async ({ git }) => {
        const listed = await git.text([
          "rev-list",
          "--reverse",
          "--first-parent",
          "--ancestry-path",
          `${older}..${newer}`,
        ]);
        // The newer one may have come to the older by a second parent alone.
        return listed === "" ? [newer] : listed.split("\n");
      }),

    advance: (commit) => within([commit], (view) => publish(view, commit, destination)),

    async merge({ base, delivered, message, time }) {
      const tip = await findTip(destination);
      return within([base, delivered, tip], async (view) => {
        const tree = await treeOf(view.git, delivered);
        const parents = base === null ? [] : [base, delivered];
        const commit =
          base === null
            ? delivered
            : await writeCommit(view.git, { tree, parents, author: PROOFLOOP_IDENTITY, time, message });
        return (await putOn(view, commit, { expected: base, tip })) ? commit : null;
      });
    },

    async revert({ commit, isOwn, audited, message, time }) {
      const tip = await findTip(destination);
      return within([audited, tip], async (view) => {
        const isMerge = (await view.git.text(["rev-parse", `${commit}^@`])).includes("\n");
        const tree = isMerge && !isOwn ? null : await treeWithout(view, { commit, tip: audited });
        if (tree === null || tree === (await treeOf(view.git, audited))) return "entangled";
        const revert = await writeCommit(view.git, {
          tree,
          parents: [audited],
          author: PROOFLOOP_IDENTITY,
          time,
          message,
        });
        return (await putOn(view, revert, { expected: audited, tip })) ? { revert } : "moved";
      });
    },
  };
}
