import { type Base, messageOf, type Problem } from "../protocol/index.ts";
import { type Git, type GitIn, withoutLogins } from "./git.ts";
import type { Mirror, View } from "./mirror.ts";
import { collidesWith } from "./paths.ts";
import { PROOFLOOP_IDENTITY } from "./pin.ts";
import { writeTree } from "./storage.ts";

export const COMMITTER = `${PROOFLOOP_IDENTITY.name} <${PROOFLOOP_IDENTITY.email}>`;

/** A branch of an origin that is to be written. */
export interface Destination {
  mirror: Mirror;
  gitIn: GitIn;
  branch: string;
  signal: AbortSignal;
  /** Words what keeps it from being written. `gitSaid` may be several lines. */
  failed(cause: string, fix: string, gitSaid?: string): Problem;
}

interface NewCommit {
  tree: string;
  parents: string[];
  author: Base["author"];
  /** In milliseconds. */
  time: number;
  message: string;
}

/** Written out here, so that no clock, time zone, signing key or git setting can alter the commit's id. */
export function writeCommit(git: Git, { tree, parents, author, time, message }: NewCommit): Promise<string> {
  const when = `${Math.floor(time / 1000)} +0000`;
  const input = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${author.name} <${author.email}> ${when}`,
    `committer ${COMMITTER} ${when}`,
    `\n${message.replaceAll("\0", "")}\n`,
  ].join("\n");
  return git.text(["hash-object", "-t", "commit", "-w", "--stdin"], { input });
}

export async function findTip({ mirror, branch, signal, failed }: Destination): Promise<string | null> {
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

async function refuseCheckedOut(source: Git, { branch, failed }: Destination): Promise<void> {
  const worktrees = (await source.text(["worktree", "list", "--porcelain"])).split("\n\n");
  const holder = worktrees
    .map((entry) => entry.split("\n"))
    .find((lines) => lines.includes(`branch refs/heads/${branch}`));
  if (!holder) return;
  const folder = holder[0]?.slice("worktree ".length);
  throw failed(`The branch ${branch} is checked out in ${folder}.`, "Switch to another branch there");
}

/** Makes the branch end in a commit that the view holds. Neither way forces, so one that has moved is left as it is. */
export async function publish(view: View, commit: string, destination: Destination): Promise<void> {
  const { mirror, gitIn, branch, signal, failed } = destination;
  const { kind, location } = mirror.origin;
  await writeTree(view.folder, { "refs/heads/delivery": `${commit}\n` });
  const refspec = `refs/heads/delivery:refs/heads/${branch}`;
  const way = await mirror.way();
  const source = gitIn(way.address);
  if (kind === "local") await refuseCheckedOut(source, destination);
  const flags = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"];
  const sent =
    kind === "local"
      ? source.bytes(["fetch", ...flags, "--", view.folder, refspec], { signal })
      : view.reach(way, ["push", "--no-signed", "--no-recurse-submodules"], { refs: [refspec], signal });
  const gitSaid = await sent.then(
    () => "Git left the branch as it was. The repository may no longer hold the base commit's history.",
    messageOf,
  );
  // The branch decides: a push can land though its answer is lost, and a fetch can skip a ref and still succeed.
  if ((await findTip(destination)) === commit) return;
  signal.throwIfAborted();
  const writer = way.secrets.length > 0 ? "the GitHub token" : "the server's user";
  const said = withoutLogins(gitSaid);
  throw failed(`${location} did not take the branch ${branch}.`, `Check that ${writer} may write to it`, said);
}
