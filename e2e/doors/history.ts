import type { Door } from "./door.ts";

export const historyDoors: Door[] = [
  [null, "history", "anyUser", null, {}],
  [null, "historyPeriods", "anyUser", null, { filter: {}, edges: [0, 4e12] }],
  [null, "attention", "anyUser"],
  ["GET /agent/tasks/export", null, "anyUser", null, {}],
  ["POST /agent/task/{id}/again", "runAgain", "ownWork", "task", { model: "none-such" }],
];
