import type { GitHubConnection, PullRequest } from "../protocol/index.ts";

export interface GitHubRepository {
  owner: string;
  repo: string;
}

export interface Proposal {
  repository: GitHubRepository;
  /** The pushed branch, and the commit that it ends in. */
  head: string;
  commit: string;
  /** Null for the repository's default branch. */
  base: string | null;
  title: string;
  body: string;
  /** Whether an open pull request takes the title too. Otherwise one that was edited on GitHub stays. */
  replacesTitle?: boolean;
}

export interface Merger {
  repository: GitHubRepository;
  number: number;
  /** GitHub refuses the merge if the branch ends in any other commit. */
  commit: string;
}

export interface OpenIssue {
  url: string;
  title: string;
  body: string;
}

export interface GitHub {
  /** Null for a location that is not a repository on this GitHub. */
  repositoryAt(location: string): GitHubRepository | null;
  /** The user's saved token, or else the server's. */
  tokenOf(user: string): Promise<{ token: string; source: GitHubConnection["source"] } | null>;
  /** Throws `invalid_input` for a token that GitHub does not take. */
  test(token: string): Promise<void>;
  /** Opens the branch's pull request, or updates the one that it has. Safe to repeat. Throws `delivery_failed`. */
  propose(token: string, proposal: Proposal, signal: AbortSignal): Promise<PullRequest>;
  /** The oldest first, without pull requests. Throws `repository_error`. */
  issues(
    token: string | null,
    wish: { repository: GitHubRepository; label: string },
    signal: AbortSignal,
  ): Promise<OpenIssue[]>;
  /** Safe to repeat. Throws `conflict` when GitHub refuses. */
  merge(token: string, merger: Merger): Promise<void>;
}
