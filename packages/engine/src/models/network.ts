import type { Connection } from "../ports/models.ts";
import { fetchOnce } from "../support/fetch-once.ts";
import { createOutbound } from "../support/outbound.ts";

const LARGEST_RESPONSE_BYTES = 128 * 1024 * 1024;

// The idle limit is the only one on time: undici's would be reset by keep-alives, and cut a slow local model short.
const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LARGEST_RESPONSE_BYTES, keepAliveTimeout: 30_000 };
const dispatcherFor = createOutbound(limits);

/** The engine retries, where a person can see it, and no variable of the shell turns logging on. */
export function clientOptions({ publicOnly }: Connection): {
  fetch: typeof fetch;
  maxRetries: 0;
  logLevel: "off";
  timeout: number;
} {
  return {
    async fetch(input, init = {}) {
      const url = new URL(String(input));
      return fetchOnce(url, init, await dispatcherFor(url, { publicOnly }));
    },
    maxRetries: 0,
    logLevel: "off",
    timeout: 2 ** 31 - 1,
  };
}

/** Both SDKs add headers from a variable as they are built, whatever options they get. */
export function builtWithout<Client>(variable: string, build: () => Client): Client {
  const value = process.env[variable];
  delete process.env[variable];
  try {
    return build();
  } finally {
    if (value !== undefined) process.env[variable] = value;
  }
}
