import type { Sandboxes } from "../ports/sandbox.ts";
import type { Blobs, FileLimits, Repositories } from "../ports/workspace.ts";
import { createGit, explain } from "./git.ts";
import { check, pin } from "./pin.ts";
import { openProject } from "./project.ts";
import { createStorage } from "./storage.ts";

export { DEFAULT_FILE_LIMITS } from "./limits.ts";
export { buildPatch } from "./patch.ts";

export interface RepositoriesOptions {
  /** The data folder. */
  home: string;
  sandboxes: Sandboxes;
  blobs: Blobs;
  limits: FileLimits;
  /** The operator's additions to the deny list. */
  deny: string[];
  /** Only PATH, HOME, and the SSH agent, proxy and certificate settings reach git. */
  env: NodeJS.ProcessEnv;
}

export function createRepositories({ env, ...options }: RepositoriesOptions): Repositories {
  const parts = { ...options, gitIn: createGit(env), storage: createStorage(options.home) };
  return {
    check: (request) => check(request, parts),
    pin: (request, signal) =>
      pin(request, signal, parts).catch(explain("repository_error", "The repository could not be read.", signal)),
    open: (base, settings) => openProject(base, settings, parts),
    reap: parts.storage.reap,
  };
}
