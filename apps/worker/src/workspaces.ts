import { createHash } from "node:crypto";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type Blobs,
  type Cache,
  createAddressPolicy,
  createRepositories,
  createSandboxes,
  memoryBlobs,
  memoryCache,
  type Reach,
  type Repositories,
  type Sandboxes,
  siteOf,
  tourFolder,
} from "@proofloop/engine";
import { OWNER } from "@proofloop/engine/protocol";
import type { Config } from "./config.ts";

/** Tells this data folder's sandboxes from those of another on the same machine. */
async function instanceOf(home: string): Promise<string> {
  return createHash("sha256")
    .update(await realpath(home))
    .digest("hex")
    .slice(0, 12);
}

/** What the server's settings give a user, before any token of their own. */
export function reachOf({ home, repoRoots, trustedHosts, github }: Config, user: string): Reach {
  return {
    user,
    folders: { roots: repoRoots, own: tourFolder(home, user), data: home },
    addresses: createAddressPolicy(trustedHosts),
    site: siteOf(github.url),
    githubToken: async () => github.token,
  };
}

export interface Workspaces {
  sandboxes: Sandboxes;
  repositories(reach: Reach, blobs: Blobs): Repositories;
  /** Removes what a dead process left. Only for before the first workspace opens. */
  reap(): Promise<void>;
}

/** Sandboxes, and copies of repositories in `folder`, which no other process may be using. */
export async function openWorkspaces(
  config: Config,
  { folder, allowNone }: { folder: string; allowNone(): Promise<boolean> },
): Promise<Workspaces> {
  const { sandbox, limits, deny, env } = config;
  const shown = [...new Set([...config.executors.values()].flatMap(({ mounts }) => mounts))];
  const sandboxes = createSandboxes({ ...sandbox, shown, instance: await instanceOf(folder), allowNone, env });
  const repositories: Workspaces["repositories"] = (reach, blobs) =>
    createRepositories({ home: folder, sandboxes, blobs, limits, deny, reach, env });
  const { reap } = repositories(reachOf(config, OWNER.id), memoryBlobs());
  return { sandboxes, repositories, reap: () => sandboxes.reap().then(reap) };
}

/** The owner's repositories and sandboxes in a folder of their own, with no database, so that a server may run meanwhile. */
export async function openRepositories(
  config: Config,
): Promise<{ repositories: Repositories; cache: Cache; close(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), "proofloop-prove-"));
  const { repositories } = await openWorkspaces(config, { folder, allowNone: async () => false });
  const close = (): Promise<void> => rm(folder, { recursive: true, force: true });
  return { repositories: repositories(reachOf(config, OWNER.id), memoryBlobs()), cache: memoryCache(), close };
}
