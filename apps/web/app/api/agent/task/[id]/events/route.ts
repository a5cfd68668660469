import { parseInput } from "@proofloop/engine/protocol";
import { z } from "zod";
import { route } from "../../../../../../server/rest.ts";
import { eventStream } from "../../../../../../server/sse.ts";

const LastEventId = z.coerce.number({ error: "must be the id of an event" }).int().min(0);

export const GET = route(async ({ engine, user, id, request }) => {
  const after = parseInput(LastEventId, request.headers.get("last-event-id") ?? 0, "The Last-Event-ID header");
  // Asked first, because a stream that has begun can no longer answer 404.
  await engine.task(user, id);
  return eventStream((signal) => engine.events(user, id, { after, until: "ended", signal }), { "x-task-id": id });
});
