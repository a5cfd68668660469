import { request } from "undici";
import type { Connection } from "../ports/models.ts";
import { createOutbound } from "../support/outbound.ts";

const LARGEST_RESPONSE_BYTES = 128 * 1024 * 1024;

// The idle limit is the only one on time: undici's would be reset by keep-alives, and cut a slow local model short.
const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LARGEST_RESPONSE_BYTES, keepAliveTimeout: 30_000 };
const dispatcherFor = createOutbound(limits);

/**
 * Unlike `fetch`, this makes no copies of a long prompt, and gives a redirect back as it is: following one would hand
 * the key and the prompt to another address.
 */
async function fetchFromProvider(
  { publicOnly }: Connection,
  input: string | URL | Request,
  init: RequestInit = {},
): Promise<Response> {
  const url = new URL(String(input));
  const { statusCode, headers, body } = await request(url, {
    method: init.method,
    headers: Object.fromEntries(new Headers(init.headers)),
    body: typeof init.body === "string" ? init.body : null,
    signal: init.signal,
    dispatcher: await dispatcherFor(url, { publicOnly }),
  });
  // Its reader still gets the error. Without a listener, one that came before the first read would end the process.
  body.on("error", () => {});
  return new Response(body, {
    status: statusCode,
    headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
  });
}

/** The engine retries, where a person can see it, and no variable of the shell turns logging on. */
export function clientOptions(connection: Connection): {
  fetch: typeof fetch;
  maxRetries: 0;
  logLevel: "off";
  timeout: number;
} {
  return {
    fetch: (input, init) => fetchFromProvider(connection, input, init),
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
