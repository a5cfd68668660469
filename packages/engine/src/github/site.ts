import type { GitHubRepository } from "../ports/github.ts";

/** Where the repositories of one GitHub are. */
export interface GitHubSite {
  /** Without a closing slash. */
  root: string;
  repositoryAt(location: string): GitHubRepository | null;
}

const NAME = /^([A-Za-z0-9][\w-]*)\/(?!\.\.?(?:\.git)?$)([\w.-]+?)(?:\.git)?$/;

/** Reads `owner/name`. */
export function repositoryNamed(name: string): GitHubRepository | null {
  const [, owner, repo] = NAME.exec(name) ?? [];
  return owner && repo ? { owner, repo } : null;
}

export function cloneUrl({ root }: GitHubSite, { owner, repo }: GitHubRepository): string {
  return `${root}/${owner}/${repo}.git`;
}

export function siteOf(apiUrl: string): GitHubSite {
  const { origin, pathname, hostname } = new URL(apiUrl);
  const cloudHost = /^api\.(github\.com|[\w-]+\.ghe\.com)$/.exec(hostname)?.[1];
  const root = cloudHost ? `https://${cloudHost}` : origin + pathname.replace(/(\/api\/v3)?\/*$/, "");
  const host = new URL(root).hostname;
  const prefixes = [`${root}/`, `git@${host}:`, `ssh://git@${host}/`];
  return {
    root,
    repositoryAt(location) {
      const prefix = prefixes.find((candidate) => location.startsWith(candidate));
      return prefix ? repositoryNamed(location.slice(prefix.length)) : null;
    },
  };
}
