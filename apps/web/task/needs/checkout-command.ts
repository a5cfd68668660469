import type { Base } from "@proofloop/engine/protocol";

function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** In a clone, the last step catches up a branch that an earlier delivery left there. Nothing is forced. */
export function branchCommand(branch: string, { kind }: NonNullable<Base["origin"]>): string {
  const change = `git switch ${quoted(branch)}`;
  return kind === "local" ? change : `git fetch && ${change} && git merge --ff-only`;
}

/** A three-way apply bears a checkout that has moved on, but needs a repository that holds the base. */
export function patchCommand(name: string, base: Base | undefined): string {
  return `git apply ${base?.commit ? "--3way " : ""}~/Downloads/${quoted(`${name}.patch`)}`;
}
