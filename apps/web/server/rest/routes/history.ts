import { ModelWish, Task, TaskFilter } from "@proofloop/engine/protocol";
import { z } from "zod";
import { download } from "../download.ts";
import { exportHistory } from "../history-export.ts";
import { RESULT_FORMATS } from "../results.ts";
import { type Route, route } from "../route.ts";

export const historyRoutes: Route[] = [
  route(
    {
      is: "GET /agent/tasks/export",
      summary: "Download one row for each task that matches, as JSONL or CSV",
      query: TaskFilter.extend({ format: z.enum(["jsonl", "csv"]).default("jsonl") }),
      gives: { 200: RESULT_FORMATS.jsonl.type },
    },
    async ({ engine, user, query: { format, ...filter } }) =>
      download(
        exportHistory(format, (page) => engine.history.page(user, { ...filter, ...page })),
        { type: RESULT_FORMATS[format].type, name: `tasks.${format}` },
      ),
  ),
  route(
    {
      is: "POST /agent/task/{id}/again",
      summary: "Start a new task with the same instruction and options",
      body: ModelWish.partial(),
      gives: { 201: Task },
    },
    ({ engine, user, id, body }) => engine.history.runAgain(user, id, body),
  ),
];
