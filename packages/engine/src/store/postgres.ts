import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Store } from "../ports/store.ts";
import { isProblem, messageOf, Problem } from "../protocol/index.ts";
import { PrismaClient } from "./generated/client.ts";
import { migrate } from "./migrations.ts";
import { prismaStore } from "./prisma-store.ts";

const CONNECTIONS = 10;

function settingsFor(url: string): pg.PoolConfig {
  return {
    connectionString: url,
    max: CONNECTIONS,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    // A process that freezes inside a transaction would otherwise keep its locks.
    idle_in_transaction_session_timeout: 30_000,
  };
}

/** One connection to a database that has every migration. The caller ends it. */
export async function connectMigrated(url: string): Promise<pg.Client> {
  // The query in flight gets the error too.
  const client = new pg.Client(settingsFor(url)).on("error", () => {});
  try {
    await client.connect();
    await migrate(async (sql) => [await client.query(sql)].flat().at(-1)?.rows ?? []);
    return client;
  } catch (error) {
    await client.end();
    if (isProblem(error)) throw error;
    throw new Problem(
      "unavailable",
      `Postgres can't be used (${messageOf(error)}). Check that it is running, that the database exists, and PROOFLOOP_DATABASE_URL.`,
    );
  }
}

export async function openPostgresStore(url: string): Promise<Store> {
  await (await connectMigrated(url)).end();
  const prisma = new PrismaClient({ adapter: new PrismaPg({ ...settingsFor(url), query_timeout: 60_000 }) });
  return { ...prismaStore(prisma), close: () => prisma.$disconnect() };
}
