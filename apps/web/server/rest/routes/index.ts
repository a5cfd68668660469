import { OWNER, Problem } from "@proofloop/engine/protocol";
import { z } from "zod";
import { getHost } from "../../host.ts";
import { openApiDocument } from "../openapi.ts";
import { openRoute, type Route, route } from "../route.ts";
import { accountRoutes } from "./accounts.ts";
import { backlogRoutes } from "./backlog.ts";
import { batchRoutes } from "./batches.ts";
import { builderRoutes, libraryRoutes } from "./builder.ts";
import { deliveryRoutes } from "./delivery.ts";
import { githubRoutes } from "./github.ts";
import { historyRoutes } from "./history.ts";
import { keyRoutes } from "./keys.ts";
import { loopRoutes } from "./loops.ts";
import { memoryRoutes } from "./memory.ts";
import { previewRoutes } from "./preview.ts";
import { projectRoutes } from "./projects.ts";
import { skillRoutes } from "./skills.ts";
import { swarmRoutes } from "./swarms.ts";
import { taskRoutes } from "./tasks.ts";
import { telegramRoutes } from "./telegram.ts";
import { workRoutes } from "./work.ts";

let document: object | undefined;

const serverRoutes: Route[] = [
  openRoute(
    {
      is: "GET /health",
      summary: "Whether the server can take tasks",
      gives: { 200: z.object({ status: z.literal("ok") }) },
    },
    async () => {
      await getHost().checkHealth();
      return { status: "ok" };
    },
  ),
  openRoute({ is: "GET /openapi.json", summary: "This document", gives: { 200: z.looseObject({}) } }, async () => {
    document ??= openApiDocument(GROUPS);
    return document;
  }),
  route(
    { is: "GET /metrics", summary: "Prometheus metrics, for the owner", gives: { 200: "text/plain" } },
    async ({ user }) => {
      if (user.id !== OWNER.id) throw new Problem("forbidden", "Only the server's owner may read its metrics.");
      return new Response(await getHost().metrics(), { headers: { "content-type": "text/plain; version=0.0.4" } });
    },
  ),
];

const GROUPS = {
  Tasks: taskRoutes,
  "A task's work": [...workRoutes, ...deliveryRoutes],
  "Preview and desktop": previewRoutes,
  Swarms: swarmRoutes,
  Loops: loopRoutes,
  Autopilot: [...projectRoutes, ...backlogRoutes],
  Telegram: telegramRoutes,
  History: historyRoutes,
  Memory: memoryRoutes,
  Skills: [...skillRoutes, ...libraryRoutes],
  "The skill builder": builderRoutes,
  Batches: batchRoutes,
  Keys: keyRoutes,
  GitHub: githubRoutes,
  Accounts: accountRoutes,
  Server: serverRoutes,
};

export const ROUTES: Route[] = Object.values(GROUPS).flat();
