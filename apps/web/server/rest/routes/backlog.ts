import {
  IdeaForm,
  ItemEdit,
  ItemForm,
  ProjectDocument,
  ResearchForm,
  RetryForm,
  ScheduleForm,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { IDEMPOTENT, idempotencyKey, Nothing, type Route, route } from "../route.ts";

const made = { 201: z.object({ id: z.string() }) };
const done = { 200: Nothing };

function keyOf(request: Request, kind: string): string | undefined {
  const key = idempotencyKey(request);
  return key && `${kind}:${key}`;
}

const retries = (["items", "documents"] as const).map((kind) =>
  route(
    {
      is: `POST /projects/{id}/${kind}/{part}/retry`,
      summary: `Start one of the ${kind} that have failed afresh`,
      body: RetryForm,
      gives: done,
    },
    ({ engine, user, id, part, body }) => engine.projects.backlog.retry({ user, id, part }, body),
  ),
);

const removals = (["items", "documents", "schedules"] as const).map((kind) =>
  route(
    {
      is: `DELETE /projects/{id}/${kind}/{part}`,
      summary: `Remove one of the ${kind}, and stop any work on it`,
      gives: done,
    },
    ({ engine, user, id, part }) => engine.projects.backlog.remove({ user, id, part }, kind),
  ),
);

export const backlogRoutes: Route[] = [
  route(
    {
      is: "POST /projects/{id}/items",
      summary: "Add an item to the backlog",
      body: ItemForm,
      headers: IDEMPOTENT,
      gives: made,
    },
    ({ engine, user, id, body, request }) => {
      // The board is signed in by a cookie.
      const source = request.headers.has("authorization") ? "api" : "board";
      return engine.projects.backlog.addItem({ user, id }, body, { source, key: keyOf(request, "item") });
    },
  ),
  route(
    {
      is: "PATCH /projects/{id}/items/{part}",
      summary: "Edit an item. One that is at work takes only a priority",
      body: ItemEdit,
      gives: done,
    },
    ({ engine, user, id, part, body }) => engine.projects.backlog.editItem({ user, id, part }, body),
  ),
  route(
    {
      is: "POST /projects/{id}/ideas",
      summary: "Have an idea made into a spec and a backlog",
      body: IdeaForm,
      headers: IDEMPOTENT,
      gives: made,
    },
    ({ engine, user, id, body, request }) =>
      engine.projects.backlog.addIdea({ user, id }, body, keyOf(request, "idea")),
  ),
  route(
    {
      is: "POST /projects/{id}/research",
      summary: "Have a question researched",
      body: ResearchForm,
      headers: IDEMPOTENT,
      gives: made,
    },
    ({ engine, user, id, body, request }) =>
      engine.projects.backlog.addResearch({ user, id }, body, keyOf(request, "research")),
  ),
  route(
    {
      is: "GET /projects/{id}/documents/{part}",
      summary: "An idea, a spec, a backlog or a piece of research",
      gives: { 200: ProjectDocument },
    },
    ({ engine, user, id, part }) => engine.projects.document({ user, id, part }),
  ),
  route(
    {
      is: "POST /projects/{id}/schedules",
      summary: "Add an item again and again, on a cron line",
      body: ScheduleForm,
      gives: made,
    },
    ({ engine, user, id, body }) => engine.projects.backlog.addSchedule({ user, id }, body),
  ),
  ...retries,
  ...removals,
];
