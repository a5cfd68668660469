import type { Movement } from "../ports/workspace.ts";
import type { Base } from "../protocol/index.ts";
import { isAncestor } from "./ancestry.ts";
import { type MirrorParts, openMirror } from "./mirror.ts";

/** While the branch stands still, this is one listing of refs and fetches nothing. */
export async function findMovement(
  { origin, branch, commit: old }: Base,
  { delivered, signal }: { delivered: string | null; signal: AbortSignal },
  parts: MirrorParts,
): Promise<Movement | null> {
  if (!origin || !branch) return null;
  const mirror = openMirror(origin, parts);
  const commit = (await mirror.listRefs(signal)).refs.get(`refs/heads/${branch}`);
  if (!commit || commit === old) return null;
  await mirror.fetch(commit, { signal });
  if (old) await mirror.fetch(old, { signal });

  return mirror.view(old ? [old, commit] : [commit], async ({ git }) => {
    const listing = old
      ? ["diff-tree", "-r", "-z", "--name-only", "--no-renames", old, commit]
      : ["ls-tree", "-r", "-z", "--name-only", commit];
    const paths = (await git.bytes(listing, { signal })).toString().split("\0").filter(Boolean);
    const isAhead = old !== null && (await isAncestor(git, old, commit));
    const commits = isAhead ? Number(await git.text(["rev-list", "--count", `${old}..${commit}`], { signal })) : null;
    const hasDelivery = delivered !== null && (await isAncestor(git, delivered, commit));
    return { branch, commit, commits, hasDelivery, paths };
  });
}
