import { existsSync } from "node:fs";
import { cp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { PrismaPGlite } from "pglite-prisma-adapter";
import type { Store } from "../ports/store.ts";
import { Problem } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { DISK_IS_FULL, isDiskFull } from "../support/disk.ts";
import { lockFolder } from "../support/folder-lock.ts";
import { CarefulPGlite } from "./careful-pglite.ts";
import { asOutage } from "./client.ts";
import { PrismaClient } from "./generated/client.ts";
import { migrate } from "./migrations.ts";
import { preparedWrites } from "./prepared-writes.ts";
import { prismaStore } from "./prisma-store.ts";
import type { Write } from "./runs.ts";

/**
 * The build makes the empty database, because that takes seconds and twice the memory that running one does.
 * It gets its name last, so that a kill in mid-copy leaves nothing that looks like a database.
 */
async function createDatabase(path: string): Promise<void> {
  const draft = `${path}.new`;
  await rm(draft, { recursive: true, force: true });
  await cp(assetPath("dist", "empty-database"), draft, { recursive: true, filter: (from) => !from.endsWith(".keep") });
  await rename(draft, path);
}

/** Opens and migrates the database in a data folder, which stays locked until it is closed. */
export async function openEmbeddedDatabase(home: string): Promise<{ database: CarefulPGlite; close(): Promise<void> }> {
  if (isDiskFull(home)) {
    const spare = `Its folders "workspaces" and "dependencies" can be removed while no server runs.`;
    throw new Problem("unavailable", `${DISK_IS_FULL} Make room for ${home}, and start again. ${spare}`);
  }
  const unlock = await lockFolder(home);
  const path = join(home, "database");
  if (!existsSync(path)) await createDatabase(path);
  const database = new CarefulPGlite(path);
  await database.waitReady;
  const close = async (): Promise<void> => {
    await database.close();
    await unlock();
  };
  try {
    await migrate(async (sql) => (await database.exec(sql)).at(-1)?.rows ?? []);
    // The folder's lock proves that whoever held a lease is gone, so there is no need to wait for it to lapse.
    await database.exec(`
      UPDATE "Run" SET "leaseUntil" = NULL WHERE "leaseUntil" IS NOT NULL;
      UPDATE "Outbox" SET "dueAt" = now()`);
    return { database, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function openEmbeddedStore(home: string): Promise<Store> {
  const { database, close } = await openEmbeddedDatabase(home);
  // A turn makes three appends, so they go round Prisma.
  const write = preparedWrites(database);
  const append: Write = (statement) => write(statement).catch(asOutage);
  return { ...prismaStore(new PrismaClient({ adapter: new PrismaPGlite(database) }), append), close };
}
