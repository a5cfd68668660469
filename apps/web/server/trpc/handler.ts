import { isProblem, Problem, requireModestJson } from "@proofloop/engine/protocol";
import { TRPCError } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import { getHost } from "../host.ts";
import { MAX_BODY_BYTES } from "../rest/body.ts";
import { isFault, publicError } from "./procedure.ts";
import { appRouter } from "./router.ts";

const MAX_CALLS_IN_BATCH = 50;

function checkSize({ method, headers }: Request): void {
  if (method === "POST" && Number(headers.get("content-length") ?? Number.POSITIVE_INFINITY) > MAX_BODY_BYTES) {
    throw new Problem(
      "too_large",
      `A request must state its length, and be ${MAX_BODY_BYTES} bytes at most. Shorten the text.`,
    );
  }
}

function refusal(problem: Problem): Response {
  const status = getHTTPStatusCodeFromError(publicError(new TRPCError({ code: "BAD_REQUEST", cause: problem })));
  return Response.json({ error: { code: problem.code, message: problem.message } }, { status });
}

/** Signs the caller in before tRPC sees the request, because a streamed answer has status 200 whatever it holds. */
export async function handleTrpc(request: Request): Promise<Response> {
  const host = getHost();
  try {
    const user = await host.authenticate(request);
    checkSize(request);
    const input = request.body ? await request.clone().text() : new URL(request.url).searchParams.get("input");
    requireModestJson(input ?? "", "The input");
    return await fetchRequestHandler({
      endpoint: "/api/trpc",
      req: request,
      router: appRouter,
      maxBatchSize: MAX_CALLS_IN_BATCH,
      createContext: () => ({ engine: host.engine, user }),
      responseMeta: () => ({ headers: { "cache-control": "no-store, no-transform" } }),
      onError({ error }) {
        if (isFault(error) && !request.signal.aborted) host.reportFault(error.cause ?? error);
      },
    });
  } catch (error) {
    if (isProblem(error)) return refusal(error);
    throw error;
  }
}
