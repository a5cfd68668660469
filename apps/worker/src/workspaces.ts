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

/** Tells this data folder's sandboxes and cookies from those of another on the same machine. */
export async function instanceOf(home: string): Promise<string> {
  return createHash("sha256")
    .update(await realpath(home))
    .digest("hex")
    .slice(0, 12);
}

export async function openWorkspaces(
  { home, sandbox, limits, deny, env }: Config,
  { blobs, allowNone }: { blobs: Blobs; allowNone(): Promise<boolean> },
): Promise<{ sandboxes: Sandboxes; repositories: Repositories }> {
  const sandboxes = createSandboxes({ ...sandbox, instance: await instanceOf(home), allowNone, env });
  return { sandboxes, repositories: createRepositories({ home, sandboxes, blobs, limits, deny, env }) };
}

/** Repositories and sandboxes in a folder of their own, with no database, so that a server may run meanwhile. */
export async function openRepositories(
  config: Config,
): Promise<{ repositories: Repositories; cache: Cache; close(): Promise<void> }> {
  const home = await mkdtemp(join(tmpdir(), "proofloop-prove-"));
  const { repositories } = await openWorkspaces(
    { ...config, home },
    { blobs: memoryBlobs(), allowNone: async () => false },
  );
  return { repositories, cache: memoryCache(), close: () => rm(home, { recursive: true, force: true }) };
}
