import type { Engine } from "@proofloop/engine/api";
import { describeIssues, isProblem, issuesOf, type ProblemCode, type User } from "@proofloop/engine/protocol";
import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from "@trpc/server";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import { TRPC_ERROR_CODES_BY_KEY } from "@trpc/server/rpc";
import { z } from "zod";

const CODES: Partial<Record<ProblemCode, TRPC_ERROR_CODE_KEY>> = {
  unauthorized: "UNAUTHORIZED",
  forbidden: "FORBIDDEN",
  not_found: "NOT_FOUND",
  conflict: "CONFLICT",
  too_large: "PAYLOAD_TOO_LARGE",
  too_many: "TOO_MANY_REQUESTS",
  unavailable: "SERVICE_UNAVAILABLE",
};

/** Whether the server, and not the caller, is to blame. */
export function isFault({ code, cause }: TRPCError): boolean {
  return code === "INTERNAL_SERVER_ERROR" && !isProblem(cause);
}

/** Only a Problem's words and a schema's reach the page: any other message could quote an input, and so a key. */
export function publicError(error: TRPCError): TRPCError {
  const { code, cause } = error;
  if (isProblem(cause)) return new TRPCError({ code: CODES[cause.code] ?? "BAD_REQUEST", message: cause.message });
  if (isFault(error)) return new TRPCError({ code, message: "The server met a fault of its own. Its log says more." });
  if (cause instanceof z.ZodError) return new TRPCError({ code, message: describeIssues(issuesOf(cause)) });
  return new TRPCError({ code, message: "The server did not understand the request. Reload the page." });
}

export const ById = z.object({ id: z.string().max(200) });

export const { router, procedure, mergeRouters } = initTRPC.context<{ engine: Engine; user: User }>().create({
  sse: { ping: { enabled: true, intervalMs: 5000 }, client: { reconnectAfterInactivityMs: 15_000 } },
  errorFormatter({ error }) {
    const shown = publicError(error);
    return {
      message: shown.message,
      code: TRPC_ERROR_CODES_BY_KEY[shown.code],
      data: { code: shown.code, httpStatus: getHTTPStatusCodeFromError(shown) },
    };
  },
});
