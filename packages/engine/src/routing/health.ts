import { LRUCache } from "lru-cache";
import { identityOf } from "../models/connection.ts";
import type { Connection } from "../ports/models.ts";

const DOWN_MS = 60_000;
const LONGEST_DOWN_MS = 5 * 60_000;
const MEASURED_MS = 60 * 60_000;
const SAMPLES = 20;
/** A longer reply's time is scaled down to this length, so that a model isn't called slow for writing a large file. */
const USUAL_REPLY_TOKENS = 300;

export interface Endpoint {
  connection: Connection;
  id: string;
}

/** What this process has lately seen of each model. */
export interface Health {
  answered(endpoint: Endpoint, reply: { ms: number; outputTokens: number }): void;
  failed(endpoint: Endpoint, retryAfterMs: number | null): void;
  isDown(endpoint: Endpoint): boolean;
  /** The median over its latest replies. Null until it has given one. */
  latencyMs(endpoint: Endpoint): number | null;
}

export function createHealth(): Health {
  const down = new LRUCache<string, true>({ max: 10_000, ttl: DOWN_MS });
  const times = new LRUCache<string, number[]>({ max: 1000, ttl: MEASURED_MS });
  // A limit is one key's, so nobody's spent quota moves another's tasks. Speed is the server's.
  const account = ({ connection, id }: Endpoint): string => `${identityOf(connection)} ${id}`;
  const server = ({ connection, id }: Endpoint): string => `${connection.url} ${id}`;
  return {
    answered(endpoint, { ms, outputTokens }) {
      down.delete(account(endpoint));
      const scaled = ms / Math.max(1, outputTokens / USUAL_REPLY_TOKENS);
      times.set(server(endpoint), [...(times.get(server(endpoint)) ?? []), scaled].slice(-SAMPLES));
    },
    failed(endpoint, retryAfterMs) {
      down.set(account(endpoint), true, { ttl: Math.min(Math.max(DOWN_MS, retryAfterMs ?? 0), LONGEST_DOWN_MS) });
    },
    isDown: (endpoint) => down.has(account(endpoint)),
    latencyMs(endpoint) {
      const sorted = (times.get(server(endpoint)) ?? []).toSorted((a, b) => a - b);
      return sorted[Math.floor((sorted.length - 1) / 2)] ?? null;
    },
  };
}
