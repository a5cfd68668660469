import { messageOf, Problem } from "../protocol/index.ts";
import type { PrismaClient } from "./generated/client.ts";

/** Prisma, pg and Node each word a lost connection in their own way. Postgres's own codes for it are 08 and 57P. */
const OUTAGE =
  /\bP10(01|02|08|17)\b|\b(08\d{3}|57P0\d)\b|ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|Connection terminated|timeout|reach database|closed the connection|not queryable|database system is/i;

function asOutage(error: unknown): never {
  const code = error instanceof Error && "code" in error ? error.code : "";
  // Only the last line, because those before it quote the query.
  const cause = messageOf(error).trim().split("\n").at(-1);
  if (!OUTAGE.test(`${code} ${cause}`)) throw error;
  throw new Problem("unavailable", `The database can't be reached (${cause}). Try again in a moment.`);
}

/** The same client, but an outage is `unavailable`, so that nobody takes it for a fault of a task's. */
export function tellingOutages(prisma: PrismaClient): PrismaClient {
  const extended = prisma.$extends({ query: { $allOperations: ({ args, query }) => query(args).catch(asOutage) } });
  return extended as unknown as PrismaClient;
}
