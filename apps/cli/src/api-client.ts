import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Problem } from "@proofloop/engine/protocol";
import { type Config, findSecret } from "@proofloop/worker";
import { z } from "zod";

const ANSWER_MS = 120_000;
const RETRY_MS = 1000;
const PASSING_STATUSES = [429, 502, 503, 504];

const Refusal = z.object({
  error: z.object({
    message: z.string(),
    issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  }),
});

/** With a body, a POST. It may be sent twice, which its key makes safe. */
type Sending = { body: unknown; idempotencyKey: string };

export interface ApiClient {
  url: string;
  /** `path` follows `/api`. */
  bytes(path: string, sending?: Sending): Promise<Buffer>;
  json<Schema extends z.ZodType>(schema: Schema, path: string, sending?: Sending): Promise<z.output<Schema>>;
}

interface Patience {
  /** How long a server that was there may stay away. */
  patienceMs: number;
  onOutage?(cause: string): void;
}

function urlOf({ url, host, port }: Config): string {
  const name = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return url ?? `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}

function parsed<Schema extends z.ZodType>(schema: Schema, bytes: Buffer): z.output<Schema> | null {
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch {
    return null;
  }
}

export async function createApiClient(config: Config, { patienceMs, onOutage }: Patience): Promise<ApiClient> {
  const url = urlOf(config);
  const token = await findSecret(config, "token");
  if (!token) {
    throw new Problem(
      "unauthorized",
      `There is no token in ${config.home}. Set PROOFLOOP_TOKEN to an API token, or PROOFLOOP_HOME to the server's data folder.`,
    );
  }
  let wasThere = false;

  function refusal(status: number, body: Buffer): Problem {
    const error = parsed(Refusal, body)?.error;
    const stranger = `${url} answered ${status}, and not as Proofloop does. Check PROOFLOOP_URL and PORT.`;
    if (!error) return new Problem("invalid_input", stranger);
    if (status === 401) return new Problem("unauthorized", `${url} refused the token. Check PROOFLOOP_TOKEN.`);
    if (status === 404) return new Problem("not_found", error.message);
    return new Problem(status >= 500 ? "unavailable" : "invalid_input", error.message, error.issues);
  }

  async function attempt(path: string, sending?: Sending): Promise<Buffer | { outage: string }> {
    let [status, body] = [0, Buffer.alloc(0)];
    try {
      const response = await fetch(`${url}/api${path}`, {
        method: sending ? "POST" : "GET",
        headers: {
          authorization: `Bearer ${token}`,
          ...(sending && { "content-type": "application/json", "idempotency-key": sending.idempotencyKey }),
        },
        body: sending && JSON.stringify(sending.body),
        // A body can hold a key, which must go nowhere else.
        redirect: "manual",
        signal: AbortSignal.timeout(ANSWER_MS),
      });
      wasThere = true;
      [status, body] = [response.status, Buffer.from(await response.arrayBuffer())];
    } catch (error) {
      return { outage: messageOf((error instanceof Error && error.cause) || error) || "no connection" };
    }
    if (PASSING_STATUSES.includes(status)) return { outage: `status ${status}` };
    if (status >= 300) throw refusal(status, body);
    return body;
  }

  const bytes: ApiClient["bytes"] = async (path, sending) => {
    // A server that was never there is reported at once, and before anything is sent that might be acted on.
    if (sending && !wasThere) await bytes("/health");
    for (let deadline: number | undefined; ; await sleep(RETRY_MS)) {
      const answer = await attempt(path, sending);
      if (Buffer.isBuffer(answer)) return answer;
      if (!wasThere || Date.now() >= (deadline ?? Date.now() + patienceMs)) {
        throw new Problem(
          "unavailable",
          `Proofloop does not answer at ${url} (${answer.outage}). Start it with \`proofloop serve\`, or set PROOFLOOP_URL.`,
        );
      }
      if (!deadline) onOutage?.(answer.outage);
      deadline ??= Date.now() + patienceMs;
    }
  };

  return {
    url,
    bytes,
    async json(schema, path, sending) {
      const body = await bytes(path, sending);
      const value = parsed(schema, body);
      if (value === null) throw refusal(200, body);
      return value;
    },
  };
}
