import type { Exported } from "@proofloop/engine/api";
import {
  AnswerForm,
  ExportQuery,
  Installed,
  LibraryListing,
  LogLines,
  MAX_SKILL_BYTES,
  RepositoryInstall,
  SentSkill,
  SkillAbout,
  SkillBuild,
  SkillImport,
  SkillInstall,
  StepChoice,
  Task,
  Text,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { download } from "../download.ts";
import { Nothing, type Route, route } from "../route.ts";

const gives = { 200: SkillBuild };
const asZip = { query: ExportQuery, gives: { 200: "application/zip" } };

function downloadZip({ name, zip }: Exported): Response {
  return download(zip, { type: "application/zip", name: `${name}.zip` });
}

export const builderRoutes: Route[] = [
  route(
    { is: "GET /agent/task/{id}/skill", summary: "A skill build: its steps, questions, decisions and evidence", gives },
    ({ engine, user, id }) => engine.builder.view(user, id),
  ),
  route(
    {
      is: "PATCH /agent/task/{id}/skill",
      summary: "Change the user context, for the steps to come",
      body: SkillAbout.extend({ text: Text.optional().describe("The free text.") }),
      gives,
    },
    ({ engine, user, id, body }) => engine.builder.describe(user, id, body),
  ),
  route(
    {
      is: "POST /agent/task/{id}/skill/answer",
      summary: "Save one answer. Approving the task hands them in",
      body: AnswerForm,
      gives,
    },
    ({ engine, user, id, body }) => engine.builder.answer(user, id, body),
  ),
  route(
    {
      is: "POST /agent/task/{id}/skill/back",
      summary: "Do a step again, which makes the later ones stale",
      body: StepChoice,
      gives: { 200: Task },
    },
    ({ engine, user, id, body }) => engine.builder.goBack(user, id, body.step),
  ),
  route(
    {
      is: "GET /agent/task/{id}/skill/logs",
      summary: "The lines of each step's log",
      query: z.object({ after: z.coerce.number().int().min(0).default(0).describe("Only lines with a higher seq.") }),
      gives: { 200: LogLines },
    },
    async ({ engine, user, id, query }) => ({ lines: await engine.builder.logs(user, id, query) }),
  ),
  route(
    {
      is: "POST /agent/task/{id}/skill/install",
      summary: "Install the skill for you, or with repo for that repository",
      body: SkillInstall,
      gives: { 201: Installed },
    },
    ({ engine, user, id, body }) => engine.builder.install(user, id, body),
  ),
  route(
    { is: "GET /agent/task/{id}/skill/zip", summary: "Download the skill as it stands", ...asZip },
    ({ engine, user, id, query }) => engine.builder.zip(user, id, query).then(downloadZip),
  ),
];

export const libraryRoutes: Route[] = [
  route(
    { is: "GET /skills/library", summary: "List the skills that you have installed", gives: { 200: LibraryListing } },
    async ({ engine, user }) => ({
      skills: await engine.library.list(user),
    }),
  ),
  route(
    {
      is: "POST /skills/library",
      summary: "Import a skill from a zip archive or a folder",
      body: SkillImport,
      // Base 64 takes a third more.
      maxBodyBytes: MAX_SKILL_BYTES * 1.5,
      gives: { 201: Installed },
    },
    ({ engine, user, body }) => engine.library.import(user, body),
  ),
  route(
    {
      is: "GET /skills/library/{name}",
      summary: "The files of one of your skills",
      query: ExportQuery,
      gives: { 200: SentSkill },
    },
    async ({ engine, user, name, query }) => ({ name, files: await engine.library.files(user, name, query) }),
  ),
  route(
    { is: "GET /skills/library/{name}/zip", summary: "Download one of your skills", ...asZip },
    ({ engine, user, name, query }) => engine.library.zip(user, name, query).then(downloadZip),
  ),
  route(
    {
      is: "POST /skills/library/{name}/install",
      summary: "Install one of your skills for a repository",
      body: RepositoryInstall,
      gives: { 201: Installed },
    },
    ({ engine, user, name, body }) => engine.library.install(user, name, body),
  ),
  route(
    { is: "DELETE /skills/library/{name}", summary: "Remove one of your skills", gives: { 200: Nothing } },
    ({ engine, user, name }) => engine.library.remove(user, name),
  ),
];
