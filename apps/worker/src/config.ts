import type { KeyObject } from "node:crypto";
import {
  type DEFAULT_SANDBOX_LIMITS,
  type Executors,
  type FileLimits,
  type HostRule,
  locateExecutors,
  type PriceOverrides,
  type SearchService,
  type ServerConnections,
  type WindowOverrides,
} from "@proofloop/engine";
import { ConnectableProvider, Problem, type Routing, type SandboxKind } from "@proofloop/engine/protocol";
import type { z } from "zod";
import { type Place, parseSettings, readPlace, withoutSlash } from "./place.ts";
import { providerSetting, Settings } from "./settings.ts";

const TEAM_DRAIN_MS = 20_000;
const BRAVE_URL = "https://api.search.brave.com";

export interface Config extends Place {
  oldSecrets: string[];
  callbackSecret: string | undefined;
  /** The key of the outside issuer whose JWTs are accepted. */
  issuerKey: KeyObject | null;
  allowedHosts: string[];
  /** Each preview is served from a name of its own under this one. */
  previewUrl: string | null;
  requestsPerMinute: number;
  trustedHosts: HostRule[];
  repoRoots: string[];
  github: { url: string; token: string | null };
  /** With `webhook`, the address at which Telegram reaches this server. */
  telegram: { url: string; token: string; webhook: string | null } | null;
  search: SearchService | null;
  builderSkills: string | null;
  tickMs: number;
  concurrency: number;
  leaseMs: number;
  drainMs: number;
  metricsPort: number | null;
  defaultModel: string | null;
  models: { prices: PriceOverrides; windows: WindowOverrides; idleMs: number };
  routing: Routing;
  connections: ServerConnections;
  sandbox: {
    choice: "auto" | SandboxKind;
    image: string | null;
    hosts: string[];
    limits: typeof DEFAULT_SANDBOX_LIMITS;
  };
  executors: Executors;
  deny: string[];
  limits: FileLimits;
  /** The variables that are not Proofloop's own. Adapters pick PATH, proxies and the like from it. */
  env: NodeJS.ProcessEnv;
}

function requireSoundWithoutTeam(settings: z.output<typeof Settings>): void {
  const { PROOFLOOP_DATABASE_URL: databaseUrl, PROOFLOOP_REDIS_URL: redisUrl } = settings;
  if (!databaseUrl && !redisUrl && settings.PROOFLOOP_CONCURRENCY > 0) return;
  const cause =
    databaseUrl || redisUrl
      ? "Team mode needs PROOFLOOP_DATABASE_URL, PROOFLOOP_REDIS_URL and PROOFLOOP_SECRET together, the same for every process. Make a secret with `openssl rand -hex 32`."
      : "With PROOFLOOP_CONCURRENCY=0 and no team of workers, no task would ever run. Set it to 1 or more.";
  throw new Problem("invalid_input", cause);
}

function telegramOf(settings: z.output<typeof Settings>): Config["telegram"] {
  const {
    PROOFLOOP_TELEGRAM_URL: url,
    PROOFLOOP_TELEGRAM_TOKEN: token,
    PROOFLOOP_TELEGRAM_WEBHOOK: webhook,
  } = settings;
  return token ? { url: withoutSlash(url), token, webhook: webhook ? withoutSlash(webhook) : null } : null;
}

function searchOf(settings: z.output<typeof Settings>): Config["search"] {
  const { PROOFLOOP_SEARCH_API: api, PROOFLOOP_SEARCH_KEY: key = null } = settings;
  const url = settings.PROOFLOOP_SEARCH_URL ?? (api === "brave" ? BRAVE_URL : null);
  if (api === "brave" ? key === null : url === null && key !== null) {
    const fix =
      "For Brave, set PROOFLOOP_SEARCH_API=brave and PROOFLOOP_SEARCH_KEY. For SearXNG, set PROOFLOOP_SEARCH_URL.";
    throw new Problem("invalid_input", `The search service is only half set up. ${fix}`);
  }
  return url ? { api, url: withoutSlash(url), key } : null;
}

function connectionsOf(settings: z.output<typeof Settings>): ServerConnections {
  const entries = ConnectableProvider.options.map((provider) => [
    provider,
    {
      url: settings[providerSetting(provider, "URL")],
      key: settings[providerSetting(provider, "KEY")],
      ...(provider === "openai" && { api: settings.PROOFLOOP_OPENAI_API }),
    },
  ]);
  return Object.fromEntries(entries);
}

/** Throws `invalid_input` that names each bad variable. A blank variable counts as unset. */
export function readConfig(env: NodeJS.ProcessEnv): Config {
  const settings = parseSettings(Settings, env);
  const place = readPlace(env);
  if (!place.team) requireSoundWithoutTeam(settings);
  return {
    ...place,
    oldSecrets: settings.PROOFLOOP_OLD_SECRETS,
    callbackSecret: settings.PROOFLOOP_CALLBACK_SECRET,
    issuerKey: settings.PROOFLOOP_JWT_PUBLIC_KEY ?? null,
    allowedHosts: settings.PROOFLOOP_ALLOWED_HOSTS,
    previewUrl: settings.PROOFLOOP_PREVIEW_URL ?? null,
    requestsPerMinute: settings.PROOFLOOP_REQUESTS_PER_MINUTE,
    trustedHosts: settings.PROOFLOOP_TRUSTED_HOSTS,
    repoRoots: settings.PROOFLOOP_REPO_ROOTS,
    github: { url: withoutSlash(settings.PROOFLOOP_GITHUB_URL), token: settings.PROOFLOOP_GITHUB_TOKEN ?? null },
    telegram: telegramOf(settings),
    search: searchOf(settings),
    builderSkills: settings.PROOFLOOP_BUILDER_SKILLS ?? null,
    tickMs: settings.PROOFLOOP_TICK_MS,
    concurrency: settings.PROOFLOOP_CONCURRENCY,
    leaseMs: settings.PROOFLOOP_LEASE_SECONDS,
    // At a terminal, Ctrl-C should answer at once.
    drainMs: settings.PROOFLOOP_DRAIN_SECONDS ?? (place.team ? TEAM_DRAIN_MS : 0),
    metricsPort: settings.PROOFLOOP_METRICS_PORT ?? null,
    defaultModel: settings.PROOFLOOP_MODEL ?? null,
    models: {
      prices: settings.PROOFLOOP_PRICES,
      windows: settings.PROOFLOOP_WINDOWS,
      idleMs: settings.PROOFLOOP_MODEL_IDLE_SECONDS * 1000,
    },
    routing: settings.PROOFLOOP_ROUTING,
    connections: connectionsOf(settings),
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
    executors: locateExecutors(settings.PROOFLOOP_EXECUTORS, env),
    deny: settings.PROOFLOOP_DENY,
    limits: { fileBytes: settings.PROOFLOOP_MAX_FILE_MB, changeBytes: settings.PROOFLOOP_MAX_CHANGE_MB },
    env: { ...env, ...Object.fromEntries(Object.keys(Settings.shape).map((name) => [name, undefined])) },
  };
}
