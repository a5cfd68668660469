import { mergeRouters } from "./procedure.ts";
import { accountRouter } from "./routers/accounts.ts";
import { batchRouter } from "./routers/batches.ts";
import { catalogueRouter } from "./routers/catalogue.ts";
import { connectionRouter } from "./routers/connections.ts";
import { deliveryRouter } from "./routers/delivery.ts";
import { fileRouter } from "./routers/files.ts";
import { historyRouter } from "./routers/history.ts";
import { memoryRouter } from "./routers/memory.ts";
import { taskRouter } from "./routers/tasks.ts";

export const appRouter = mergeRouters(
  accountRouter,
  batchRouter,
  catalogueRouter,
  connectionRouter,
  deliveryRouter,
  fileRouter,
  historyRouter,
  memoryRouter,
  taskRouter,
);

export type AppRouter = typeof appRouter;
