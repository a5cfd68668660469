import { resolve } from "node:path";
import { HttpUrl, parseInput } from "@proofloop/engine/protocol";
import { expandTilde } from "@proofloop/engine/tilde";
import { z } from "zod";

export const Port = z.coerce.number({ error: "must be a port number" }).int().min(0).max(65535);
export const Secret = z.string().min(32, "must have 32 characters or more");

/** The settings that say where an engine is. They stand apart, because reading the others loads the whole engine. */
export const PlaceSettings = z.object({
  PORT: Port.default(3000),
  PROOFLOOP_HOST: z.string().default("127.0.0.1"),
  PROOFLOOP_HOME: z.string().default("~/.proofloop"),
  PROOFLOOP_TOKEN: z
    .string()
    .regex(/^[\x21-\x7e]+$/, "must be printable ASCII with no spaces")
    .optional(),
  PROOFLOOP_SECRET: Secret.optional(),
  PROOFLOOP_URL: HttpUrl.optional(),
  PROOFLOOP_DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/, error: "must be a postgres:// URL" }).optional(),
  PROOFLOOP_REDIS_URL: z.url({ protocol: /^rediss?$/, error: "must be a redis:// or rediss:// URL" }).optional(),
});

export interface Place {
  port: number;
  host: string;
  home: string;
  token: string | undefined;
  secret: string | undefined;
  /** Where the server is reached from outside, when that is not where it listens. */
  url: string | null;
  /** Null for the embedded database. */
  team: { databaseUrl: string; redisUrl: string; secret: string } | null;
}

/** Throws `invalid_input` that names each bad variable. A blank variable counts as unset. */
export function parseSettings<Schema extends z.ZodType>(schema: Schema, env: NodeJS.ProcessEnv): z.output<Schema> {
  const given = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  return parseInput(schema, Object.fromEntries(given), "A setting");
}

export function withoutSlash(url: string): string {
  return url.replace(/\/+$/, "");
}

export function readPlace(env: NodeJS.ProcessEnv): Place {
  const settings = parseSettings(PlaceSettings, env);
  const { PROOFLOOP_DATABASE_URL: databaseUrl, PROOFLOOP_REDIS_URL: redisUrl, PROOFLOOP_SECRET: secret } = settings;
  return {
    port: settings.PORT,
    host: settings.PROOFLOOP_HOST,
    home: resolve(expandTilde(settings.PROOFLOOP_HOME)),
    token: settings.PROOFLOOP_TOKEN,
    secret,
    url: settings.PROOFLOOP_URL ? withoutSlash(settings.PROOFLOOP_URL) : null,
    team: databaseUrl && redisUrl && secret ? { databaseUrl, redisUrl, secret } : null,
  };
}

/** How a program on the same machine reaches what listens there. */
export function localUrl({ host, port }: Pick<Place, "host" | "port">): string {
  const name = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}
