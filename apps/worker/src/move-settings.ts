import { Problem, parseInput } from "@proofloop/engine/protocol";
import { readConfig } from "./config.ts";
import { Settings } from "./settings.ts";

/** A move needs Postgres's URL, and none of a team's other settings. */
export function readMove(env: NodeJS.ProcessEnv): { home: string; databaseUrl: string } {
  const { PROOFLOOP_HOME, PROOFLOOP_DATABASE_URL } = env;
  const given = { PROOFLOOP_DATABASE_URL: PROOFLOOP_DATABASE_URL?.trim() || undefined };
  const databaseUrl = parseInput(Settings, given, "A setting").PROOFLOOP_DATABASE_URL;
  if (databaseUrl) return { databaseUrl, home: readConfig({ PROOFLOOP_HOME, NODE_ENV: "production" }).home };
  throw new Problem("invalid_input", "Set PROOFLOOP_DATABASE_URL to the postgres:// URL of an empty database.");
}
