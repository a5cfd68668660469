import { createPublicKey, type KeyObject } from "node:crypto";
import { isAbsolute } from "node:path";
import {
  BAD_PATTERN,
  byModelName,
  DEFAULT_FILE_LIMITS,
  DEFAULT_SANDBOX_LIMITS,
  ExecutorSettings,
  isSoundPattern,
  ModelSettings,
  PriceOverrides,
  parseHosts,
  parseModel,
  SearchApi,
  WindowOverrides,
} from "@proofloop/engine";
import { ConnectableProvider, HttpUrl, messageOf, parseInput, SandboxKind } from "@proofloop/engine/protocol";
import { z } from "zod";
import { PlaceSettings, Port, Secret } from "./place.ts";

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
const Seconds = z.coerce
  .number({ error: "must be a number of seconds" })
  .min(0)
  .max(3600)
  .transform((seconds) => Math.round(seconds * 1000));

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

const WordOrJson = parsedBy<unknown>((text) => (text.startsWith("{") ? JSON.parse(text) : text));

/** An environment file can hold no line breaks, so they may be written as \n. */
function readIssuerKey(pem: string): KeyObject {
  try {
    if (!pem.includes("PRIVATE")) return createPublicKey(pem.replaceAll("\\n", "\n"));
  } catch {
    // OpenSSL's own message would not say what to give.
  }
  throw new Error('must be the text of a public key, from "-----BEGIN PUBLIC KEY-----" to its END line');
}

type ProviderSetting<Field extends string> = `PROOFLOOP_${Uppercase<ConnectableProvider>}_${Field}`;

export function providerSetting<Field extends "URL" | "KEY">(
  provider: ConnectableProvider,
  field: Field,
): ProviderSetting<Field> {
  return `PROOFLOOP_${provider.toUpperCase() as Uppercase<ConnectableProvider>}_${field}`;
}

function forEachProvider<Field extends "URL" | "KEY", Schema>(
  field: Field,
  schema: Schema,
): Record<ProviderSetting<Field>, Schema> {
  const entries = ConnectableProvider.options.map((provider) => [providerSetting(provider, field), schema]);
  return Object.fromEntries(entries);
}

/** Every variable that configures Proofloop. */
export const Settings = z.object({
  ...PlaceSettings.shape,
  PROOFLOOP_OLD_SECRETS: List.pipe(z.array(Secret)).default([]),
  PROOFLOOP_CALLBACK_SECRET: z
    .string()
    .regex(/^whsec_([A-Za-z0-9+/]{4})+([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/, "must be whsec_ and then base64")
    .optional(),
  PROOFLOOP_JWT_PUBLIC_KEY: parsedBy(readIssuerKey).optional(),
  PROOFLOOP_ALLOWED_HOSTS: List.default([]),
  PROOFLOOP_PREVIEW_URL: z
    .string()
    .regex(
      /^https:\/\/([a-z\d-]+\.)+[a-z][a-z\d-]*(:\d{1,5})?\/?$/i,
      "must be https:// and a host name, with no * and no path",
    )
    .optional(),
  PROOFLOOP_REQUESTS_PER_MINUTE: Count.default(6000),
  PROOFLOOP_TRUSTED_HOSTS: parsedBy((hosts) => parseHosts(hosts.split(","), "it")).default([]),
  PROOFLOOP_REPO_ROOTS: List.pipe(z.array(z.string().refine(isAbsolute, "must be an absolute path"))).default([]),
  PROOFLOOP_GITHUB_URL: HttpUrl.default("https://api.github.com"),
  PROOFLOOP_GITHUB_TOKEN: z.string().optional(),
  PROOFLOOP_TELEGRAM_URL: HttpUrl.default("https://api.telegram.org"),
  PROOFLOOP_TELEGRAM_TOKEN: z
    .string()
    .regex(/^[\w:-]+$/, "must be the token alone, as @BotFather gave it")
    .optional(),
  PROOFLOOP_TELEGRAM_WEBHOOK: HttpUrl.optional(),
  PROOFLOOP_SEARCH_API: Lowercase.pipe(SearchApi).default("searxng"),
  PROOFLOOP_SEARCH_URL: HttpUrl.optional(),
  PROOFLOOP_SEARCH_KEY: z.string().optional(),

  PROOFLOOP_BUILDER_SKILLS: z
    .string()
    .refine((place) => isAbsolute(place) || /^[^/]+:/.test(place), "must be an absolute path or a git URL")
    .optional(),

  PROOFLOOP_TICK_MS: Count.min(10).max(3_600_000).default(60_000),
  PROOFLOOP_CONCURRENCY: z.coerce.number({ error: "must be a number" }).int().min(0).default(16),
  PROOFLOOP_LEASE_SECONDS: Seconds.pipe(z.number().min(1000, "must be 1 or more")).default(30_000),
  PROOFLOOP_DRAIN_SECONDS: Seconds.optional(),
  PROOFLOOP_METRICS_PORT: Port.optional(),

  PROOFLOOP_MODEL: parsedBy((name) => parseModel(name) && name).optional(),
  PROOFLOOP_PRICES: parsedBy<unknown>(JSON.parse).pipe(PriceOverrides).default({}),
  PROOFLOOP_WINDOWS: parsedBy((json) => byModelName(parseInput(WindowOverrides, JSON.parse(json), "Its JSON"))).default(
    {},
  ),
  PROOFLOOP_ROUTING: WordOrJson.pipe(ModelSettings).default({}),
  PROOFLOOP_MODEL_IDLE_SECONDS: Count.max(86_400).default(300),
  ...forEachProvider("URL", HttpUrl.optional()),
  ...forEachProvider("KEY", z.string().optional()),
  PROOFLOOP_OPENAI_API: Lowercase.pipe(z.enum(["responses", "chat"])).optional(),

  PROOFLOOP_SANDBOX: Lowercase.pipe(z.enum(["auto", ...SandboxKind.options])).default("auto"),
  PROOFLOOP_SANDBOX_IMAGE: z.string().optional(),
  PROOFLOOP_SANDBOX_HOSTS: List.default([]),
  PROOFLOOP_SANDBOX_MEMORY_MB: Megabytes.default(DEFAULT_SANDBOX_LIMITS.memoryBytes),
  PROOFLOOP_SANDBOX_DISK_MB: Megabytes.default(DEFAULT_SANDBOX_LIMITS.diskBytes),
  PROOFLOOP_SANDBOX_PROCESSES: Count.default(DEFAULT_SANDBOX_LIMITS.processes),
  PROOFLOOP_SANDBOX_CPUS: Count.default(DEFAULT_SANDBOX_LIMITS.cpus),
  PROOFLOOP_EXECUTORS: WordOrJson.pipe(ExecutorSettings).default({}),
  PROOFLOOP_DENY: List.pipe(z.array(z.string().refine(isSoundPattern, BAD_PATTERN))).default([]),
  PROOFLOOP_MAX_FILE_MB: Megabytes.default(DEFAULT_FILE_LIMITS.fileBytes),
  PROOFLOOP_MAX_CHANGE_MB: Megabytes.default(DEFAULT_FILE_LIMITS.changeBytes),
});
