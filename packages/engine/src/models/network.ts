import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit as UndiciRequestInit } from "undici";

const LARGEST_RESPONSE_BYTES = 128 * 1024 * 1024;

// The idle limit is the only one on time: undici's would be reset by keep-alives, and cut a slow local model short.
const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LARGEST_RESPONSE_BYTES, keepAliveTimeout: 30_000 };
const direct = new Agent(limits);
let proxied: Dispatcher | undefined;

function dispatcherFor({ hostname }: URL): Dispatcher {
  if (/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return direct;
  proxied ??= new EnvHttpProxyAgent(limits);
  return proxied;
}

/** A redirect comes back as it is, because following it would hand the key and the prompt to another address. */
async function fetchFromProvider(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const url = new URL(String(input));
  // Node's types and undici's describe the same objects, from two copies of one declaration.
  const options = { ...(init as UndiciRequestInit), redirect: "manual" as const, dispatcher: dispatcherFor(url) };
  return (await fetch(url, options)) as unknown as Response;
}

/** The engine retries, where a person can see it, and no variable of the shell turns logging on. */
export const clientOptions = {
  fetch: fetchFromProvider,
  maxRetries: 0,
  logLevel: "off",
  timeout: 2 ** 31 - 1,
} as const;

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
