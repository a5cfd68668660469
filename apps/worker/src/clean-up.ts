import { randomUUID } from "node:crypto";
import { lstat, mkdir, readdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { type Logger, removeFolder, startRoutine } from "@proofloop/engine";
import { type Backing, lockIfFree } from "./backing.ts";
import type { Config } from "./config.ts";
import { openWorkspaces } from "./workspaces.ts";

const PAUSE_MS = 10 * 60_000;
const KEPT_MS = 30 * 24 * 60 * 60_000;
const COPIES = ["mirrors", "dependencies"];
const TRASH = "trash";

async function entriesOf(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}

/** A folder's time of access doesn't count, since this very look changes it. */
async function wasUsedSince(path: string, time: number): Promise<boolean> {
  const stats = await lstat(path);
  if (stats.mtimeMs > time) return true;
  if (!stats.isDirectory()) return stats.atimeMs > time;
  for (const entry of await entriesOf(path)) if (await wasUsedSince(entry, time)) return true;
  return false;
}

/**
 * Only for a locked folder with no workspace open, because a workspace borrows its mirror's objects.
 * Renaming is quick and leaves no half of a mirror. The routine empties the trash.
 */
export async function discardUnusedCopies(folder: string): Promise<void> {
  for (const kind of COPIES) {
    for (const copy of await entriesOf(join(folder, kind))) {
      if (await wasUsedSince(copy, Date.now() - KEPT_MS)) continue;
      await mkdir(join(folder, TRASH), { recursive: true, mode: 0o700 });
      await rename(copy, join(folder, TRASH, randomUUID()));
    }
  }
}

async function emptyTrash(folder: string): Promise<void> {
  for (const entry of await entriesOf(join(folder, TRASH))) await removeFolder(entry);
}

async function clearIfAbandoned(folder: string, config: Config, logger: Logger): Promise<void> {
  const unlock = await lockIfFree(folder);
  if (!unlock) return;
  try {
    // Every sandbox has a workspace.
    const { length } = await entriesOf(join(folder, "workspaces"));
    if (length > 0) {
      await (await openWorkspaces(config, { folder, allowNone: async () => false })).reap();
      logger.info("What a dead process left was removed", { folder, workspaces: length });
    }
    await discardUnusedCopies(folder);
    await emptyTrash(folder);
  } finally {
    await unlock();
  }
}

export function startCleanUp(config: Config, { folder, store }: Backing, logger: Logger): { stop(): Promise<void> } {
  const onFault = (error: unknown): void => logger.fault(error, "Cleaning up");
  async function cleanUp(): Promise<void> {
    const others = (await entriesOf(join(config.home, "workers"))).filter((path) => /\/\d+$/.test(path));
    for (const other of others) if (other !== folder) await clearIfAbandoned(other, config, logger).catch(onFault);
    await emptyTrash(folder).catch(onFault);
    await store.cache.dropOlderThan(new Date(Date.now() - KEPT_MS));
  }
  return startRoutine(cleanUp, { pauseMs: PAUSE_MS, onFault });
}
