import { messageOf, Problem } from "../protocol/index.ts";
import type { PrismaClient } from "./generated/client.ts";

/**
 * Prisma, pg and Node each word a lost connection in their own way. Postgres's codes are for that (08, 57P), for a
 * lack of connections or disk (53), for a server that has become a standby (25006), and for a deadlock (40P01).
 */
const OUTAGE =
  /\bP(1001|1002|1008|1017|2024|2028|2037)\b|\b(08\d{3}|53\d{3}|57P0\d|25006|40P01)\b|too many (clients|database)|read-only transaction|ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|Connection terminated|timeout|reach database|closed the connection|not queryable|database system is/i;

const DISK_FULL = /\b53100\b/;

export function asOutage(error: unknown): never {
  const code = error instanceof Error && "code" in error ? error.code : "";
  // Only the last line, because those before it quote the query.
  const cause = messageOf(error).trim().split("\n").at(-1);
  if (DISK_FULL.test(`${code} ${cause}`)) {
    throw new Problem(
      "unavailable",
      "The database's disk is full, so nothing new can be saved. Make room on it, and tasks go on by themselves.",
    );
  }
  if (!OUTAGE.test(`${code} ${cause}`)) throw error;
  throw new Problem("unavailable", `The database can't be reached (${cause}). Try again in a moment.`);
}

/** The same client, but an outage is `unavailable`, so that nobody takes it for a fault of a task's. */
export function tellingOutages(prisma: PrismaClient): PrismaClient {
  const extended = prisma.$extends({ query: { $allOperations: ({ args, query }) => query(args).catch(asOutage) } });
  return extended as unknown as PrismaClient;
}
