import { existsSync } from "node:fs";
import { cp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { PrismaPGlite } from "pglite-prisma-adapter";
import type { Store } from "../ports/store.ts";
import { assetPath } from "../support/assets.ts";
import { lockFolder } from "./folder-lock.ts";
import { PrismaClient } from "./generated/client.ts";
import { migrate } from "./migrations.ts";
import { prismaStore } from "./prisma-store.ts";

/**
 * The build makes the empty database, because that takes seconds and twice the memory that running one does.
 * It gets its name last, so that a kill in mid-copy leaves nothing that looks like a database.
 */
async function createDatabase(path: string): Promise<void> {
  const draft = `${path}.new`;
  await rm(draft, { recursive: true, force: true });
  await cp(assetPath("dist", "empty-database"), draft, { recursive: true });
  await rename(draft, path);
}

/** Opens the database in a data folder, which stays locked until the store is closed. */
export async function openEmbeddedStore(home: string): Promise<Store> {
  const unlock = await lockFolder(home);
  const path = join(home, "database");
  if (!existsSync(path)) await createDatabase(path);
  const database = await PGlite.create(path);
  const prisma = new PrismaClient({ adapter: new PrismaPGlite(database) });
  const close = async (): Promise<void> => {
    await prisma.$disconnect();
    await database.close();
    await unlock();
  };
  try {
    await migrate(database);
    // The folder's lock proves that whoever held a lease is gone, so there is no need to wait for it to lapse.
    await prisma.run.updateMany({ where: { leaseUntil: { not: null } }, data: { leaseUntil: null } });
  } catch (error) {
    await close();
    throw error;
  }
  return { ...prismaStore(prisma), close };
}
