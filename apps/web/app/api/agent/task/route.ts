import { parseInput, TaskRequest } from "@proofloop/engine/protocol";
import { z } from "zod";
import { readBody, route } from "../../../../server/rest.ts";
import { eventStream } from "../../../../server/sse.ts";

const IdempotencyKey = z.string().min(1).max(255).optional();

export const POST = route(async ({ engine, user, request }) => {
  const key = parseInput(
    IdempotencyKey,
    request.headers.get("idempotency-key") ?? undefined,
    "The Idempotency-Key header",
  );
  const { id } = await engine.start(user, await readBody(request, TaskRequest), key);
  const headers = { "x-task-id": id };
  const accept = request.headers.get("accept")?.toLowerCase() ?? "";
  if (accept.includes("application/json") && !accept.includes("text/event-stream")) {
    return Response.json({ id }, { status: 202, headers });
  }
  return eventStream((signal) => engine.events(user, id, { after: 0, until: "waiting", signal }), headers);
});
