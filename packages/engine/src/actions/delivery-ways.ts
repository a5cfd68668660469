import type { RunState } from "../core/state.ts";
import type { GitHub, GitHubRepository } from "../ports/github.ts";

export const NO_REPOSITORY = "The task has no repository.";

export function branchOf({ name }: RunState): string {
  return `proofloop/${name}`;
}

/** Where a pull request would be opened, or why none can be. */
export async function pullRequestTarget(
  { prepared, owner }: RunState,
  github: GitHub,
): Promise<{ repository: GitHubRepository; token: string } | { obstacle: string }> {
  if (!prepared?.base.origin) return { obstacle: NO_REPOSITORY };
  const repository = github.repositoryAt(prepared.base.origin.location);
  if (!repository) return { obstacle: "The repository is not on GitHub." };
  if (!prepared.base.commit) return { obstacle: "The repository has no commit to compare with." };
  const found = await github.tokenOf(owner);
  return found ? { repository, token: found.token } : { obstacle: "No GitHub token is connected." };
}
