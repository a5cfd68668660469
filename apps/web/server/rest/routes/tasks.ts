import {
  Answer,
  Approval,
  EventsEnd,
  Message,
  parseInput,
  Rejection,
  Resumption,
  Task,
  TaskQuery,
  TaskRequest,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { download } from "../download.ts";
import { IDEMPOTENT, idempotencyKey, Nothing, type Route, route } from "../route.ts";
import { eventStream } from "../sse.ts";

const LastEventId = z.coerce.number({ error: "must be the id of an event" }).int().min(0);
const gives = { 200: Task };

export const taskRoutes: Route[] = [
  route(
    {
      is: "POST /agent/task",
      summary:
        "Start a task, and stream its events until it ends or waits. With `Accept: application/json`, get only its id",
      body: TaskRequest,
      headers: IDEMPOTENT,
      gives: { 200: "text/event-stream", 202: z.object({ id: z.string() }) },
    },
    async ({ engine, user, body, request }) => {
      const { id } = await engine.start(user, body, idempotencyKey(request));
      const headers = { "x-task-id": id };
      const accept = request.headers.get("accept")?.toLowerCase() ?? "";
      if (accept.includes("application/json") && !accept.includes("text/event-stream")) {
        return Response.json({ id }, { status: 202, headers });
      }
      return eventStream((signal) => engine.events(user, id, { after: 0, until: "waiting", signal }), headers);
    },
  ),
  route({ is: "GET /agent/status/{id}", summary: "Read a task", gives }, ({ engine, user, id }) =>
    engine.task(user, id),
  ),
  route(
    {
      is: "GET /agent/tasks",
      summary: "List your tasks, newest first",
      query: TaskQuery,
      gives: { 200: z.object({ tasks: z.array(Task), nextCursor: z.string().nullable() }) },
    },
    ({ engine, user, query }) => engine.tasks(user, query),
  ),
  route(
    {
      is: "GET /agent/task/{id}/events",
      summary: "Stream a task's events until it ends",
      query: z.object({ until: EventsEnd.default("ended") }),
      headers: { "Last-Event-ID": "Only events after this one are sent." },
      gives: { 200: "text/event-stream" },
    },
    async ({ engine, user, id, request, query: { until } }) => {
      const after = parseInput(LastEventId, request.headers.get("last-event-id") ?? 0, "The Last-Event-ID header");
      // Asked first, because a stream that has begun can no longer answer 404.
      await engine.task(user, id);
      return eventStream((signal) => engine.events(user, id, { after, until, signal }), { "x-task-id": id });
    },
  ),
  route(
    {
      is: "GET /agent/task/{id}/patch",
      summary: "Download the change so far, for `git apply`",
      gives: { 200: "text/x-diff" },
    },
    async ({ engine, user, id }) => {
      const { name } = await engine.task(user, id);
      return download(await engine.patch(user, id), { type: "text/x-diff", name: `${name}.patch` });
    },
  ),
  route(
    { is: "POST /agent/task/{id}/approve", summary: "Say yes to a plan, a command or a review", body: Approval, gives },
    ({ engine, user, id, body }) => engine.approve(user, id, body),
  ),
  route(
    {
      is: "POST /agent/task/{id}/reject",
      summary: "Cancel at a plan or a review, or refuse a command",
      body: Rejection,
      gives,
    },
    ({ engine, user, id, body }) => engine.reject(user, id, body),
  ),
  route(
    { is: "POST /agent/task/{id}/message", summary: "Steer, answer, ask for changes, or reopen", body: Message, gives },
    ({ engine, user, id, body }) => engine.message(user, id, body),
  ),
  route(
    { is: "POST /agent/task/{id}/cancel", summary: "Stop a task, and keep its work", body: Answer, gives },
    ({ engine, user, id, body }) => engine.cancel(user, id, body),
  ),
  route(
    {
      is: "POST /agent/task/{id}/resume",
      summary: "Go on after a recoverable error or a lost key",
      body: Resumption,
      gives,
    },
    ({ engine, user, id, body }) => engine.resume(user, id, body),
  ),
  route(
    {
      is: "DELETE /agent/task/{id}",
      summary: "Delete an ended task with its data. Its branch stays",
      gives: { 200: Nothing },
    },
    ({ engine, user, id }) => engine.remove(user, id),
  ),
];
