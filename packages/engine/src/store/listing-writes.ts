import type { Task } from "../protocol/index.ts";
import { Prisma } from "./generated/client.ts";

/** Postgres has no text with NUL or half a surrogate pair in it. Unlike `storable`, this parts words where they were. */
export function columnText(text: string): string {
  return text.replace(/[\0\p{Cs}]/gu, " ");
}

/** Tasks as the rows of a table `task`. */
function asTable(tasks: Task[]): Prisma.Sql {
  const rows = tasks.map(
    ({ id, name, title, repo, ref, model, status, waiting, proof, tokensUsed, cost, createdAt, projectId, skill }) => ({
      ...{ id, title, repo, model, status, cost },
      words: [title, name, repo, ref, ...(skill ? [`skill:${skill}`] : [])].join(" "),
      project: projectId,
      wait: waiting?.id,
      verdict: proof?.verdict,
      tokens: tokensUsed,
      created: new Date(createdAt),
    }),
  );
  const json = JSON.stringify(rows, (_, value: unknown) => (typeof value === "string" ? columnText(value) : value));
  return Prisma.sql`json_to_recordset(${json}::text::json) AS task(id text, title text, repo text, model text,
    status text, cost float8, words text, project text, wait text, verdict text, tokens float8, created timestamptz)`;
}

/** The database lowers the case here and in a search, so that both follow one rule. */
export function insertListings(tasks: Task[]): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO "Listing" ("runId", owner, position, name, "batchId", "projectId", title, repo, model, words, status, "waitId",
      verdict, "tokensUsed", cost, "createdAt", "changedAt")
    SELECT id, owner, position, name, "batchId", project, title, repo, model, lower(words), task.status, wait,
      verdict, tokens, cost, created, now()
    FROM ${asTable(tasks)} JOIN "Run" USING (id)`;
}

/** Ends in a condition, to which the caller may add. */
export function updateListing(task: Task): Prisma.Sql {
  return Prisma.sql`
    UPDATE "Listing" SET title = task.title, model = task.model, words = lower(task.words), status = task.status,
      "waitId" = wait, verdict = task.verdict, "tokensUsed" = tokens, cost = task.cost,
      "changedAt" = CASE WHEN ("Listing".status, "waitId") IS DISTINCT FROM (task.status, wait) THEN now() ELSE "changedAt" END
    FROM ${asTable([task])} WHERE "runId" = ${task.id}`;
}
