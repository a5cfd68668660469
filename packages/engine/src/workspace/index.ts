import type { Sandboxes } from "../ports/sandbox.ts";
import type { Blobs, FileLimits, Repositories } from "../ports/workspace.ts";
import { OWNER } from "../protocol/index.ts";
import { createAccess, type Reach } from "./access.ts";
import { openBranch } from "./branch.ts";
import { createGit, explain } from "./git.ts";
import { findMovement } from "./moved-base.ts";
import { parseOrigin } from "./origin.ts";
import { check, pin } from "./pin.ts";
import { openProject } from "./project.ts";
import { createStorage } from "./storage.ts";

export type { Reach } from "./access.ts";
export { shortDiff, wholeDiffs } from "./bounded-diff.ts";
export { trailerOf } from "./deliver.ts";
export { isBinary, splitHunks, withoutHunk } from "./hunks.ts";
export { DEFAULT_FILE_LIMITS, MAX_CHANGED_FILES } from "./limits.ts";
export { filesWithMarkers } from "./merge-lines.ts";
export { buildPatch, type Content, contentOf, describeChange } from "./patch.ts";
export { collidesWith, foldersOf } from "./paths.ts";

export interface RepositoriesOptions {
  /** The data folder. */
  home: string;
  sandboxes: Sandboxes;
  blobs: Blobs;
  limits: FileLimits;
  /** The operator's additions to the deny list. */
  deny: string[];
  reach: Reach;
  /** Only PATH, and the proxy and certificate settings reach git. For the owner, so do HOME and the SSH agent. */
  env: NodeJS.ProcessEnv;
}

export function createRepositories({ env, reach, ...options }: RepositoriesOptions): Repositories {
  const parts = {
    ...options,
    site: reach.site,
    access: createAccess(reach),
    gitIn: createGit(env, { isOwner: reach.user === OWNER.id }),
    storage: createStorage(options.home, reach.user),
  };
  return {
    check: (request) => check(request, parts),
    pin: (request, signal) =>
      pin(request, signal, parts).catch(explain("repository_error", "The repository could not be read.", signal)),
    open: (base, settings) => openProject(base, settings, parts),
    movement: (base, options) => findMovement(base, options, parts),
    branch: (repo, wish) => openBranch(parseOrigin(repo, reach.site), wish, parts),
    reap: parts.storage.reap,
  };
}
