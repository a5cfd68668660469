import { homedir } from "node:os";
import { resolve } from "node:path";
import {
  DEFAULT_FILE_LIMITS,
  DEFAULT_SANDBOX_LIMITS,
  type FileLimits,
  PriceOverrides,
  parseModel,
  type ServerConnections,
} from "@proofloop/engine";
import { HttpUrl, messageOf, parseInput, SandboxKind } from "@proofloop/engine/protocol";
import { z } from "zod";

const MEGABYTE = 1024 * 1024;

const Count = z.coerce.number({ error: "must be a number" }).int().positive();
const Megabytes = z.coerce
  .number({ error: "must be a number of megabytes" })
  .positive()
  .transform((megabytes) => Math.round(megabytes * MEGABYTE));
const List = z.string().transform((text) =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean),
);
const Lowercase = z.string().toLowerCase();
const NotYet = z.never({ error: "team mode is not in this version. Unset it to use the embedded database" }).optional();

/** A transform whose exception becomes the setting's error. */
function parsedBy<Value>(parse: (text: string) => Value): z.ZodType<Value, string> {
  return z.string().transform((text, context) => {
    try {
      return parse(text);
    } catch (error) {
      context.addIssue(messageOf(error));
      return z.NEVER;
    }
  });
}

const Settings = z.object({
  PORT: z.coerce.number({ error: "must be a port number" }).int().min(0).max(65535).default(3000),
  PROOFLOOP_HOST: z.string().default("127.0.0.1"),
  PROOFLOOP_HOME: z.string().default("~/.proofloop"),
  PROOFLOOP_TOKEN: z
    .string()
    .regex(/^[\x21-\x7e]+$/, "must be printable ASCII with no spaces")
    .optional(),
  PROOFLOOP_SECRET: z.string().min(32, "must have 32 characters or more").optional(),
  PROOFLOOP_DATABASE_URL: NotYet,
  PROOFLOOP_REDIS_URL: NotYet,
  PROOFLOOP_CONCURRENCY: Count.default(16),

  PROOFLOOP_MODEL: parsedBy((name) => parseModel(name) && name).optional(),
  PROOFLOOP_PRICES: parsedBy<unknown>(JSON.parse).pipe(PriceOverrides).default({}),
  PROOFLOOP_MODEL_IDLE_SECONDS: Count.max(86_400).default(300),
  PROOFLOOP_ANTHROPIC_URL: HttpUrl.optional(),
  PROOFLOOP_ANTHROPIC_KEY: z.string().optional(),
  PROOFLOOP_OPENAI_URL: HttpUrl.optional(),
  PROOFLOOP_OPENAI_KEY: z.string().optional(),
  PROOFLOOP_OPENAI_API: Lowercase.pipe(z.enum(["responses", "chat"])).optional(),
  PROOFLOOP_MISTRAL_URL: HttpUrl.optional(),
  PROOFLOOP_MISTRAL_KEY: z.string().optional(),
  PROOFLOOP_XAI_URL: HttpUrl.optional(),
  PROOFLOOP_XAI_KEY: z.string().optional(),
  PROOFLOOP_LOCAL_URL: HttpUrl.optional(),
  PROOFLOOP_LOCAL_KEY: z.string().optional(),

  PROOFLOOP_SANDBOX: Lowercase.pipe(z.enum(["auto", ...SandboxKind.options])).default("auto"),
  PROOFLOOP_SANDBOX_IMAGE: z.string().optional(),
  PROOFLOOP_SANDBOX_HOSTS: List.default([]),
  PROOFLOOP_SANDBOX_MEMORY_MB: Megabytes.default(DEFAULT_SANDBOX_LIMITS.memoryBytes),
  PROOFLOOP_SANDBOX_DISK_MB: Megabytes.default(DEFAULT_SANDBOX_LIMITS.diskBytes),
  PROOFLOOP_SANDBOX_PROCESSES: Count.default(DEFAULT_SANDBOX_LIMITS.processes),
  PROOFLOOP_SANDBOX_CPUS: Count.default(DEFAULT_SANDBOX_LIMITS.cpus),
  PROOFLOOP_DENY: List.default([]),
  PROOFLOOP_MAX_FILE_MB: Megabytes.default(DEFAULT_FILE_LIMITS.fileBytes),
  PROOFLOOP_MAX_CHANGE_MB: Megabytes.default(DEFAULT_FILE_LIMITS.changeBytes),
});

export interface Config {
  port: number;
  host: string;
  home: string;
  token: string | undefined;
  secret: string | undefined;
  concurrency: number;
  defaultModel: string | null;
  models: { prices: PriceOverrides; idleMs: number };
  connections: ServerConnections;
  sandbox: {
    choice: "auto" | SandboxKind;
    image: string | null;
    hosts: string[];
    limits: typeof DEFAULT_SANDBOX_LIMITS;
  };
  deny: string[];
  limits: FileLimits;
  /** The variables that are not Proofloop's own. Adapters pick PATH, proxies and the like from it. */
  env: NodeJS.ProcessEnv;
}

/** Throws `invalid_input` that names each bad variable. A blank variable counts as unset. */
export function readConfig(env: NodeJS.ProcessEnv): Config {
  const given = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const settings = parseInput(Settings, Object.fromEntries(given), "A setting");
  return {
    port: settings.PORT,
    host: settings.PROOFLOOP_HOST,
    home: resolve(settings.PROOFLOOP_HOME.replace(/^~(?=\/|$)/, homedir)),
    token: settings.PROOFLOOP_TOKEN,
    secret: settings.PROOFLOOP_SECRET,
    concurrency: settings.PROOFLOOP_CONCURRENCY,
    defaultModel: settings.PROOFLOOP_MODEL ?? null,
    models: { prices: settings.PROOFLOOP_PRICES, idleMs: settings.PROOFLOOP_MODEL_IDLE_SECONDS * 1000 },
    connections: {
      anthropic: { url: settings.PROOFLOOP_ANTHROPIC_URL, key: settings.PROOFLOOP_ANTHROPIC_KEY },
      openai: {
        url: settings.PROOFLOOP_OPENAI_URL,
        key: settings.PROOFLOOP_OPENAI_KEY,
        api: settings.PROOFLOOP_OPENAI_API,
      },
      mistral: { url: settings.PROOFLOOP_MISTRAL_URL, key: settings.PROOFLOOP_MISTRAL_KEY },
      xai: { url: settings.PROOFLOOP_XAI_URL, key: settings.PROOFLOOP_XAI_KEY },
      local: { url: settings.PROOFLOOP_LOCAL_URL, key: settings.PROOFLOOP_LOCAL_KEY },
    },
    sandbox: {
      choice: settings.PROOFLOOP_SANDBOX,
      image: settings.PROOFLOOP_SANDBOX_IMAGE ?? null,
      hosts: settings.PROOFLOOP_SANDBOX_HOSTS,
      limits: {
        memoryBytes: settings.PROOFLOOP_SANDBOX_MEMORY_MB,
        diskBytes: settings.PROOFLOOP_SANDBOX_DISK_MB,
        processes: settings.PROOFLOOP_SANDBOX_PROCESSES,
        cpus: settings.PROOFLOOP_SANDBOX_CPUS,
      },
    },
    deny: settings.PROOFLOOP_DENY,
    limits: { fileBytes: settings.PROOFLOOP_MAX_FILE_MB, changeBytes: settings.PROOFLOOP_MAX_CHANGE_MB },
    env: { ...env, ...Object.fromEntries(Object.keys(Settings.shape).map((name) => [name, undefined])) },
  };
}
