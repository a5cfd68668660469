import type { Engine, User } from "@proofloop/engine/api";
import { isProblem, Problem, type ProblemCode, parseInput, type Task } from "@proofloop/engine/protocol";
import type { z } from "zod";
import { getHost } from "./host.ts";

const MAX_BODY_BYTES = 1024 * 1024;

const STATUSES: Partial<Record<ProblemCode, number>> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unavailable: 503,
};

type Handler = (request: Request, context: { params: Promise<{ id?: string }> }) => Promise<Response>;

interface Call {
  engine: Engine;
  user: User;
  request: Request;
  /** The task's id, on routes that have one. */
  id: string;
}

function errorResponse(error: unknown): Response {
  const status = isProblem(error) && STATUSES[error.code];
  if (status) {
    const { code, message, issues } = error;
    return Response.json({ error: { code, message, issues } }, { status });
  }
  getHost().reportFault(error);
  const message = "Proofloop failed on this request. The server's log has the cause.";
  return Response.json({ error: { code: "internal_error", message } }, { status: 500 });
}

/** A route that anyone may call. Problems become their statuses. */
export function openRoute(handle: Handler): Handler {
  return (request, context) => handle(request, context).catch(errorResponse);
}

/** A route for a signed-in caller. */
export function route(handle: (call: Call) => Promise<Response>): Handler {
  return openRoute(async (request, { params }) => {
    const { engine, authenticate } = getHost();
    const user = authenticate(request);
    return handle({ engine, user, request, id: (await params)?.id ?? "" });
  });
}

async function readText({ body }: Request): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = body?.getReader();
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    size += piece.value.length;
    if (size > MAX_BODY_BYTES)
      throw new Problem(
        "too_large",
        `The body is over the limit of ${MAX_BODY_BYTES} bytes. Put long text in the repository, and name it in "files".`,
      );
    chunks.push(piece.value);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** No body counts as `{}`, and a null field as an absent one, which is how many clients write it. */
export async function readBody<Schema extends z.ZodType>(request: Request, schema: Schema): Promise<z.output<Schema>> {
  const text = (await readText(request)).trim() || "{}";
  let value: unknown;
  try {
    value = JSON.parse(text, (_name, field: unknown) => field ?? undefined);
  } catch {
    // The parser's own message quotes the body, which may hold a key.
    throw new Problem(
      "invalid_input",
      "The body is not valid JSON. Send one JSON object, with its names and strings in double quotes.",
    );
  }
  return parseInput(schema, value, "The body");
}

/** One of the five answers to a task. */
export function answerRoute<Schema extends z.ZodType>(
  schema: Schema,
  command: (engine: Engine) => (user: User, id: string, body: z.output<Schema>) => Promise<Task>,
): Handler {
  return route(async ({ engine, user, id, request }) =>
    Response.json(await command(engine)(user, id, await readBody(request, schema))),
  );
}
