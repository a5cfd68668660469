import { createHash } from "node:crypto";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type Blobs,
  type Cache,
  createRepositories,
  createSandboxes,
  memoryBlobs,
  memoryCache,
  type Repositories,
  type Sandboxes,
} from "@proofloop/engine";
import type { Config } from "./config.ts";

/** Tells this data folder's sandboxes from those of another on the same machine. */
async function instanceOf(home: string): Promise<string> {
  return createHash("sha256")
    .update(await realpath(home))
    .digest("hex")
    .slice(0, 12);
}

export interface Workspaces {
  sandboxes: Sandboxes;
  repositories(blobs: Blobs): Repositories;
  /** Removes what a dead process left. Only for before the first workspace opens. */
  reap(): Promise<void>;
}

/** Sandboxes, and copies of repositories in `folder`, which no other process may be using. */
export async function openWorkspaces(
  { sandbox, limits, deny, env }: Config,
  { folder, allowNone }: { folder: string; allowNone(): Promise<boolean> },
): Promise<Workspaces> {
  const sandboxes = createSandboxes({ ...sandbox, instance: await instanceOf(folder), allowNone, env });
  const repositories: Workspaces["repositories"] = (blobs) =>
    createRepositories({ home: folder, sandboxes, blobs, limits, deny, env });
  return { sandboxes, repositories, reap: () => sandboxes.reap().then(repositories(memoryBlobs()).reap) };
}

/** Repositories and sandboxes in a folder of their own, with no database, so that a server may run meanwhile. */
export async function openRepositories(
  config: Config,
): Promise<{ repositories: Repositories; cache: Cache; close(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), "proofloop-prove-"));
  const { repositories } = await openWorkspaces(config, { folder, allowNone: async () => false });
  const close = (): Promise<void> => rm(folder, { recursive: true, force: true });
  return { repositories: repositories(memoryBlobs()), cache: memoryCache(), close };
}
