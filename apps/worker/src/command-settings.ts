import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Problem, parseInput } from "@proofloop/engine/protocol";
import { type Config, readConfig } from "./config.ts";
import { readSecrets } from "./secrets.ts";
import { Settings } from "./settings.ts";

/** A secret that a server with these settings would use. Unlike a server, this never makes one. */
export async function findSecret(config: Config, name: "token" | "secret"): Promise<string | null> {
  if (config.team) return (await readSecrets(config))[name];
  return config[name] ?? ((await readFile(join(config.home, name), "utf8").catch(() => "")).trim() || null);
}

/** A move needs Postgres's URL, and none of a team's other settings. */
export function readMove(env: NodeJS.ProcessEnv): { home: string; databaseUrl: string } {
  const { PROOFLOOP_HOME, PROOFLOOP_DATABASE_URL } = env;
  const given = { PROOFLOOP_DATABASE_URL: PROOFLOOP_DATABASE_URL?.trim() || undefined };
  const databaseUrl = parseInput(Settings, given, "A setting").PROOFLOOP_DATABASE_URL;
  if (databaseUrl) return { databaseUrl, home: readConfig({ PROOFLOOP_HOME, NODE_ENV: "production" }).home };
  throw new Problem("invalid_input", "Set PROOFLOOP_DATABASE_URL to the postgres:// URL of an empty database.");
}
