import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "@proofloop/engine";
import { isProblem, messageOf } from "@proofloop/engine/protocol";
import { lockIfFree, openStore } from "../backing.ts";
import type { Config } from "../config.ts";
import { type Finding, findingsOf } from "./finding.ts";

interface Database {
  finding: Finding;
  /** Open, for the caller to close. */
  store?: Store;
  /** A running server has the embedded database, which no second process may open. */
  isHeld?: boolean;
}

const database = findingsOf("database");

async function checkEmbedded(config: Config): Promise<Database> {
  if (!existsSync(join(config.home, "database"))) return { finding: database.ok("embedded, made at the first start") };
  const unlock = await lockIfFree(config.home);
  if (!unlock) return { finding: database.ok("embedded, held by a running server"), isHeld: true };
  await unlock();
  return { store: await openStore(config), finding: database.ok("embedded, and it opens") };
}

async function checkPostgres(url: string): Promise<Database> {
  const { inspectPostgres } = await import("@proofloop/engine/inspect-postgres");
  const { version, pendingMigrations } = await inspectPostgres(url);
  if (pendingMigrations > 0) return { finding: database.ok(`Postgres ${version}, to be migrated at the next start`) };
  const { openPostgresStore } = await import("@proofloop/engine/postgres-store");
  return { store: await openPostgresStore(url), finding: database.ok(`Postgres ${version}, up to date`) };
}

export function checkDatabase(config: Config): Promise<Database> {
  const { team, home } = config;
  const fix = team
    ? "Check that Postgres is running, that the database exists, and PROOFLOOP_DATABASE_URL."
    : `Restore ${home} from a backup.`;
  return (team ? checkPostgres(team.databaseUrl) : checkEmbedded(config)).catch((error: unknown) => ({
    finding: database.fail(isProblem(error) ? error.message : `It can't be used (${messageOf(error)}). ${fix}`),
  }));
}

export async function checkRedis({ team }: Config): Promise<Finding> {
  const { ok, warn, fail } = findingsOf("redis");
  if (!team) return ok("not needed without a team");
  const { inspectRedis } = await import("@proofloop/engine/inspect-redis");
  try {
    const { version, evictionPolicy = "unknown" } = await inspectRedis(team.redisUrl);
    if (Number.parseInt(version, 10) < 5) return fail(`Redis ${version} is too old for BullMQ. Install 6.2 or later.`);
    if (evictionPolicy === "noeviction") return ok(`Redis ${version}, noeviction`);
    return warn(`Its maxmemory-policy is ${evictionPolicy}, so it may drop wake-ups. Set that to noeviction.`);
  } catch (error) {
    return fail(`It can't be reached (${messageOf(error)}). Check that it is running, and PROOFLOOP_REDIS_URL.`);
  }
}
