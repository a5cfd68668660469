import { mergeRouters } from "./procedure.ts";
import { catalogueRouter } from "./routers/catalogue.ts";
import { connectionRouter } from "./routers/connections.ts";
import { deliveryRouter } from "./routers/delivery.ts";
import { fileRouter } from "./routers/files.ts";
import { historyRouter } from "./routers/history.ts";
import { memoryRouter } from "./routers/memory.ts";
import { taskRouter } from "./routers/tasks.ts";
import { teamRouter } from "./routers/team.ts";

export const appRouter = mergeRouters(
  catalogueRouter,
  connectionRouter,
  deliveryRouter,
  fileRouter,
  historyRouter,
  memoryRouter,
  taskRouter,
  teamRouter,
);

export type AppRouter = typeof appRouter;
