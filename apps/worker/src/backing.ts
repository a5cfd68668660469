import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { inProcessQueue, type Logger, lockFolder, type Queue, type Store } from "@proofloop/engine";
import { isOutage, messageOf, Problem } from "@proofloop/engine/protocol";
import type { Config } from "./config.ts";

/** All that differs between one process with its own database and a team. */
export interface Backing {
  store: Store;
  queue: Queue;
  /** Tells this installation's cookies and Redis keys from another's. */
  instance: string;
  /** For workspaces. No other living process uses it. */
  folder: string;
  close(): Promise<void>;
}

async function makeDataFolder(home: string): Promise<void> {
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Problem(
      "unavailable",
      `The data folder can't be made (${messageOf(error)}). Set PROOFLOOP_HOME to a folder that you may write to.`,
    );
  }
}

/** Gives the way to unlock it, or null when a living process holds it. */
export function lockIfFree(folder: string): Promise<(() => Promise<void>) | null> {
  return lockFolder(folder).catch((error: unknown) => (isOutage(error) ? null : Promise.reject(error)));
}

/** The first free one, so that a process which takes a dead one's place also clears up after it. */
async function claimWorkerFolder(home: string): Promise<{ folder: string; unlock(): Promise<void> }> {
  for (let number = 1; ; number++) {
    const folder = join(home, "workers", String(number));
    const unlock = await lockIfFree(folder);
    if (unlock) return { folder, unlock };
  }
}

/** Each mode's libraries are loaded only in that mode. */
export async function openStore({ home, team }: Config): Promise<Store> {
  await makeDataFolder(home);
  if (team) return (await import("@proofloop/engine/postgres-store")).openPostgresStore(team.databaseUrl);
  return (await import("@proofloop/engine/embedded-store")).openEmbeddedStore(home);
}

export async function openBacking(config: Config, logger: Logger): Promise<Backing> {
  const { home, team } = config;
  const store = await openStore(config);
  try {
    const instance = await store.settings.setOnce("instance", randomBytes(6).toString("hex"));
    if (!team) return { store, instance, queue: inProcessQueue(), folder: home, close: store.close };

    const { openRedisQueue } = await import("@proofloop/engine/redis-queue");
    const { folder, unlock } = await claimWorkerFolder(home);
    const queue = await openRedisQueue(team.redisUrl, {
      prefix: `proofloop-${instance}`,
      onOutage: (problem) => logger.fault(problem, "Redis"),
    });
    const close = async (): Promise<void> => void (await Promise.all([queue.close(), store.close(), unlock()]));
    return { store, instance, queue, folder, close };
  } catch (error) {
    await store.close();
    throw error;
  }
}
