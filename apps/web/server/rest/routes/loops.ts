import { LoopChange, LoopRequest, LoopSnapshot, Task } from "@proofloop/engine/protocol";
import { z } from "zod";
import { IDEMPOTENT, idempotencyKey, type Route, route } from "../route.ts";

/** A snapshot holds the whole change. */
const MAX_SNAPSHOT_BYTES = 100 * 1024 * 1024;

export const loopRoutes: Route[] = [
  route(
    {
      is: "GET /agent/task/{id}/loop",
      summary: "Read a loop's snapshot: its team, each agent's state and the change so far",
      gives: { 200: LoopSnapshot },
    },
    ({ engine, user, id }) => engine.loops.snapshot(user, id),
  ),
  route(
    {
      is: "POST /agent/task/{id}/loop",
      summary: "Change the memory, goals or tasks of a loop's agent",
      body: LoopChange,
      gives: { 200: Task },
    },
    ({ engine, user, id, body }) => engine.loops.change(user, id, body),
  ),
  route(
    {
      is: "POST /agent/loops",
      summary: "Start a task that goes on from a loop's snapshot",
      body: LoopRequest,
      maxBodyBytes: MAX_SNAPSHOT_BYTES,
      headers: IDEMPOTENT,
      gives: { 202: z.object({ id: z.string() }) },
    },
    async ({ engine, user, body, request }) => {
      const { id } = await engine.loops.goOn(user, body, idempotencyKey(request));
      return { id };
    },
  ),
];
