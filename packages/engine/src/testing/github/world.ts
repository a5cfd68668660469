import { git } from "../folders.ts";

export interface Pull {
  number: number;
  title: string;
  body: string;
  head: string;
  base: string;
  /** The head's commit when it was closed or merged. Null while it is open. */
  closedOn: string | null;
  /** How it was merged, if it was. */
  mergedBy: string | null;
}

export interface Hosted {
  /** As `owner/name`. Once it is changed, the API redirects from the first one. */
  name: string;
  /** The bare repository. */
  folder: string;
  isPrivate: boolean;
  /** What each token may do. With `push`, it writes contents, but no pull requests, and reads no issues. */
  grants: Record<string, "read" | "push" | "write">;
  mergeMethods: string[];
  /** Oldest first. */
  pulls: Pull[];
  /** Oldest first. GitHub lists pull requests among them. */
  issues: { title: string; body: string | null; labels: string[]; isClosed?: boolean; isPull?: boolean }[];
}

export interface Reply {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export const refusal = (status: number, message: string): Reply => ({ status, body: { message } });

export function tipOf({ folder }: Hosted, branch: string): string | null {
  return git(folder, "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`) || null;
}

export function isVisible({ isPrivate, grants }: Hosted, token: string | null): boolean {
  return !isPrivate || (token !== null && token in grants);
}
