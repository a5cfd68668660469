import {
  Batch,
  BatchRequest,
  BatchSummary,
  BriefBatch,
  BuildRequest,
  MAX_BATCH_BYTES,
  PageQuery,
  Problem,
  parseInput,
  Resumption,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { getHost } from "../../host.ts";
import { readBody } from "../body.ts";
import { download } from "../download.ts";
import { RESULT_FORMATS } from "../results.ts";
import { IDEMPOTENT, idempotencyKey, openRoute, type Route, route } from "../route.ts";

const gives = { 200: Batch };

/** The JWT is checked before the rest of the body, so that a stranger learns nothing from it. */
const dreamBuild: Route = {
  ...openRoute(
    {
      is: "POST /dream-build",
      summary: "Queue one job from a written specification",
      gives: { 202: z.object({ id: z.string() }) },
    },
    async ({ engine, request }) => {
      const body = await readBody(request, z.looseObject({}));
      if (typeof body.authToken !== "string")
        throw new Problem("unauthorized", "The body needs authToken, the issuer's JWT.");
      const user = await getHost().authenticateJwt(body.authToken);
      return { id: (await engine.startBuild(user, parseInput(BuildRequest, body, "The body"))).id };
    },
  ),
  body: BuildRequest.extend({ authToken: z.string() }),
};

export const batchRoutes: Route[] = [
  route(
    {
      is: "POST /batches",
      summary: "Queue up to 1,000 tasks, all or none",
      body: BatchRequest,
      maxBodyBytes: MAX_BATCH_BYTES,
      headers: IDEMPOTENT,
      gives: { 202: z.object({ id: z.string(), taskIds: z.array(z.string()) }) },
    },
    ({ engine, user, body, request }) => engine.startBatch(user, body, idempotencyKey(request)),
  ),
  route(
    {
      is: "GET /batches",
      summary: "List your batches, newest first",
      query: PageQuery,
      gives: { 200: z.object({ batches: z.array(BatchSummary), nextCursor: z.string().nullable() }) },
    },
    ({ engine, user, query }) => engine.batches(user, query),
  ),
  route(
    {
      is: "GET /batches/{id}",
      summary: "Read a batch with its tasks",
      query: z.object({
        tasks: z
          .enum(["whole", "brief"])
          .default("whole")
          .describe(
            "For polling, `brief` keeps only a task's id, name, title, ref, status, tokensUsed, cost, waiting, error, proof.verdict, result.branch and result.pullRequestUrl.",
          ),
      }),
      gives,
    },
    async ({ engine, user, id, query }) => {
      const batch = await engine.batch(user, id);
      return query.tasks === "brief" ? BriefBatch.parse(batch) : batch;
    },
  ),
  route(
    {
      is: "GET /batches/{id}/results",
      summary: "Download one row for each task, as JSONL or CSV",
      query: z.object({ format: z.enum(["jsonl", "csv"]).default("jsonl") }),
      gives: { 200: RESULT_FORMATS.jsonl.type },
    },
    async ({ engine, user, id, query: { format } }) => {
      const { type, write } = RESULT_FORMATS[format];
      return download(write((await engine.batch(user, id)).tasks), { type, name: `batch-${id}.${format}` });
    },
  ),
  route(
    { is: "POST /batches/{id}/cancel", summary: "Cancel every task that has not ended", gives },
    ({ engine, user, id }) => engine.cancelBatch(user, id),
  ),
  route(
    {
      is: "POST /batches/{id}/retry",
      summary: "Resume every task that failed recoverably or waits for a key",
      body: Resumption.omit({ waitingId: true }),
      gives,
    },
    ({ engine, user, id, body }) => engine.retryBatch(user, id, body),
  ),
  dreamBuild,
];
