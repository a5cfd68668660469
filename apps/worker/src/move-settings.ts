import { Problem } from "@proofloop/engine/protocol";
import { PlaceSettings, parseSettings, readPlace } from "./place.ts";

/** A move needs Postgres's URL, and none of a team's other settings. */
export function readMove(env: NodeJS.ProcessEnv): { home: string; databaseUrl: string } {
  const { PROOFLOOP_HOME, PROOFLOOP_DATABASE_URL } = env;
  const databaseUrl = parseSettings(PlaceSettings, { PROOFLOOP_DATABASE_URL }).PROOFLOOP_DATABASE_URL;
  if (databaseUrl) return { databaseUrl, home: readPlace({ PROOFLOOP_HOME }).home };
  throw new Problem("invalid_input", "Set PROOFLOOP_DATABASE_URL to the postgres:// URL of an empty database.");
}
