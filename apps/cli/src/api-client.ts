import { setTimeout as sleep } from "node:timers/promises";
import { isProblem, messageOf, Problem, type ProblemCode } from "@proofloop/engine/protocol";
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
const NeverSent = z.object({ code: z.literal("ECONNREFUSED") });

/** A POST, unless it says otherwise. Only with a key is it sent again when its answer is lost. */
interface Sending {
  body: unknown;
  idempotencyKey?: string;
  method?: "PUT" | "PATCH" | "DELETE";
}

export interface ApiClient {
  /** Where the engine was last found. */
  readonly url: string;
  /** `path` follows `/api`. */
  bytes(path: string, sending?: Sending): Promise<Buffer>;
  json<Schema extends z.ZodType>(schema: Schema, path: string, sending?: Sending): Promise<z.output<Schema>>;
  /** Server-sent events, as they come. */
  stream(path: string, from: { after: number; signal?: AbortSignal }): Promise<ReadableStream<Uint8Array>>;
}

export interface Door {
  url: string;
  token: string;
}

export interface Patience {
  /** How long a server that was there may stay away. Default: not at all. */
  patienceMs?: number;
  onOutage?(cause: string): void;
}

interface Call<Value> extends Partial<Sending> {
  path: string;
  headers?: Record<string, string>;
  /** Without one, the answer has a time limit. */
  signal?: AbortSignal;
  read(response: Response): Promise<Value>;
}

function parsed<Schema extends z.ZodType>(schema: Schema, bytes: Buffer): z.output<Schema> | null {
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch {
    return null;
  }
}

async function bytesOf(response: Response): Promise<Buffer> {
  return Buffer.from(await response.arrayBuffer());
}

function refusal(url: string, status: number, body: Buffer): Problem {
  const error = parsed(Refusal, body)?.error;
  const stranger = `${url} answered ${status}, and not as Proofloop does. Check PROOFLOOP_URL and PORT.`;
  if (!error) return new Problem("invalid_input", stranger);
  if (status === 401) return new Problem("unauthorized", `${url} refused the token. Check PROOFLOOP_TOKEN.`);
  if (status === 404) return new Problem("not_found", error.message);
  if (status === 409) return new Problem("conflict", error.message);
  return new Problem(status >= 500 ? "unavailable" : "invalid_input", error.message, error.issues);
}

/** For `catch`: a refusal that the caller expects. */
export function nullFor(code: ProblemCode): (error: unknown) => null {
  return (error) => {
    if (isProblem(error) && error.code === code) return null;
    throw error;
  };
}

export function noAnswer(url: string, cause: string): Problem {
  return new Problem(
    "unavailable",
    `Proofloop does not answer at ${url} (${cause}). Start it with \`proofloop serve\`, or correct PROOFLOOP_URL.`,
  );
}

/** `locate` is asked before each request, and gives null while the engine is away. */
export function createApiClient(
  first: Door,
  { locate, patienceMs = 0, onOutage }: Patience & { locate(): Promise<Door | null> },
): ApiClient {
  let { url } = first;
  let wasThere = false;

  async function attempt<Value>(call: Call<Value>): Promise<{ value: Value } | { outage: string } | Problem> {
    const { path, body, idempotencyKey, method = body === undefined ? "GET" : "POST" } = call;
    const door = await locate();
    if (!door) return { outage: "no connection" };
    url = door.url;
    try {
      const response = await fetch(`${url}/api${path}`, {
        method,
        headers: {
          authorization: `Bearer ${door.token}`,
          ...(body !== undefined && { "content-type": "application/json", accept: "application/json" }),
          ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
          ...call.headers,
        },
        body: JSON.stringify(body),
        // A body can hold a key, which must go nowhere else.
        redirect: "manual",
        signal: call.signal ?? AbortSignal.timeout(ANSWER_MS),
      });
      wasThere = true;
      if (response.ok) return { value: await call.read(response) };
      const problem = refusal(url, response.status, await bytesOf(response));
      return PASSING_STATUSES.includes(response.status) ? { outage: `status ${response.status}` } : problem;
    } catch (error) {
      call.signal?.throwIfAborted();
      const cause = (error instanceof Error && error.cause) || error;
      const outage = messageOf(cause) || "no connection";
      if (method === "GET" || idempotencyKey || NeverSent.safeParse(cause).success) return { outage };
      return new Problem(
        "unavailable",
        `The answer from ${url} was lost (${outage}), so this may or may not have been recorded. Look before you repeat it.`,
      );
    }
  }

  async function send<Value>(call: Call<Value>): Promise<Value> {
    // A server that was never there is reported at once, and before anything is sent that might be acted on.
    if (call.body !== undefined && !wasThere) await bytes("/health");
    for (let deadline: number | undefined; ; await sleep(RETRY_MS, null, { signal: call.signal })) {
      const answer = await attempt(call);
      if (answer instanceof Problem) throw answer;
      if ("value" in answer) return answer.value;
      if (!wasThere || Date.now() >= (deadline ?? Date.now() + patienceMs)) throw noAnswer(url, answer.outage);
      if (!deadline) onOutage?.(answer.outage);
      deadline ??= Date.now() + patienceMs;
    }
  }

  const bytes: ApiClient["bytes"] = (path, sending) => send({ path, ...sending, read: bytesOf });

  return {
    get url() {
      return url;
    },
    bytes,
    async json(schema, path, sending) {
      const body = await bytes(path, sending);
      const value = parsed(schema, body);
      if (value === null) throw refusal(url, 200, body);
      return value;
    },
    async stream(path, { after, signal = new AbortController().signal }) {
      const headers = { "last-event-id": String(after) };
      const response = await send({ path, headers, signal, read: async (opened) => opened });
      if (response.body && response.headers.get("content-type")?.startsWith("text/event-stream")) return response.body;
      throw refusal(url, response.status, await bytesOf(response));
    },
  };
}
