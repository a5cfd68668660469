import {
  AutopilotChange,
  Digest,
  DigestQuery,
  LogPage,
  LogQuery,
  PageQuery,
  PauseForm,
  ProjectForm,
  ProjectSummary,
  ProjectView,
  Release,
  ReleaseForm,
  TickPage,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { IDEMPOTENT, idempotencyKey, Nothing, type Route, route } from "../route.ts";

export const projectRoutes: Route[] = [
  route(
    {
      is: "POST /projects",
      summary: "Put a repository on autopilot",
      body: ProjectForm,
      headers: IDEMPOTENT,
      gives: { 201: ProjectView },
    },
    ({ engine, user, body, request }) => engine.projects.open(user, body, idempotencyKey(request)),
  ),
  route(
    {
      is: "GET /projects",
      summary: "List your projects, the newest first",
      gives: { 200: z.object({ projects: z.array(ProjectSummary) }) },
    },
    async ({ engine, user }) => ({ projects: await engine.projects.list(user) }),
  ),
  route(
    {
      is: "GET /projects/{id}",
      summary: "A project, with its board, agents, spending and rates",
      gives: { 200: ProjectView },
    },
    ({ engine, user, id }) => engine.projects.view({ user, id }),
  ),
  route(
    {
      is: "PATCH /projects/{id}",
      summary: "Change a project's settings. Null unsets one",
      body: AutopilotChange,
      keepsNulls: true,
      gives: { 200: ProjectView },
    },
    ({ engine, user, id, body }) => engine.projects.configure({ user, id }, body),
  ),
  route(
    { is: "DELETE /projects/{id}", summary: "Delete a project. Its tasks and branches stay", gives: { 200: Nothing } },
    ({ engine, user, id }) => engine.projects.close({ user, id }),
  ),
  route(
    {
      is: "POST /projects/{id}/pause",
      summary: "Pause a project, or one of its agents, items or schedules",
      body: PauseForm,
      gives: { 200: ProjectView },
    },
    ({ engine, user, id, body }) => engine.projects.pause({ user, id, part: body.what }),
  ),
  route(
    { is: "POST /projects/{id}/resume", summary: "Undo a pause", body: PauseForm, gives: { 200: ProjectView } },
    ({ engine, user, id, body }) => engine.projects.resume({ user, id, part: body.what }),
  ),
  route(
    {
      is: "POST /projects/{id}/release",
      summary: "Approve the verified work for the main branch",
      body: ReleaseForm,
      gives: { 200: Release },
    },
    ({ engine, user, id, body }) => engine.projects.release({ user, id }, body),
  ),
  route(
    {
      is: "GET /projects/{id}/ticks",
      summary: "The heartbeat's ticks, the newest first",
      query: PageQuery,
      gives: { 200: TickPage },
    },
    ({ engine, user, id, query }) => engine.projects.ticks({ user, id }, query),
  ),
  route(
    {
      is: "GET /projects/{id}/log",
      summary: "The audit log, the newest first",
      query: LogQuery,
      gives: { 200: LogPage },
    },
    ({ engine, user, id, query }) => engine.projects.log({ user, id }, query),
  ),
  route(
    {
      is: "GET /projects/{id}/digest",
      summary: "What has happened since a time",
      query: DigestQuery,
      gives: { 200: Digest },
    },
    ({ engine, user, id, query }) => engine.projects.digest({ user, id }, query),
  ),
];
