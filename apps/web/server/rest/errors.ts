import type { ServerResponse } from "node:http";
import { isProblem, type ProblemCode } from "@proofloop/engine/protocol";
import { z } from "zod";
import { getHost } from "../host.ts";

const STATUSES: Partial<Record<ProblemCode, number>> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_many: 429,
  unavailable: 503,
};

export const ErrorBody = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  }),
});

export function errorResponse(error: unknown): Response {
  const status = isProblem(error) && STATUSES[error.code];
  if (status) {
    const { code, message, issues } = error;
    const headers = "retryAfter" in error ? { "retry-after": String(error.retryAfter) } : undefined;
    return Response.json({ error: { code, message, issues } }, { status, headers });
  }
  getHost().reportFault(error);
  const message = "Proofloop failed on this request. The server's log has the cause.";
  return Response.json({ error: { code: "internal_error", message } }, { status: 500 });
}

/** The same answer, for a request that reaches no route. */
export async function refuse(response: ServerResponse, error: unknown): Promise<void> {
  const refusal = errorResponse(error);
  const headers = { ...Object.fromEntries(refusal.headers), "x-content-type-options": "nosniff" };
  response.writeHead(refusal.status, headers).end(await refusal.text());
}
