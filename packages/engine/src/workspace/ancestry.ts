import type { Git } from "./git.ts";

/** False too where the fetched history ends before it could tell. */
export function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return git.bytes(["merge-base", "--is-ancestor", older, newer]).then(
    () => true,
    () => false,
  );
}
