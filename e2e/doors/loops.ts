import type { Door } from "./door.ts";

/** It gets as far as the engine, which refuses it. */
export const SNAPSHOT = {
  version: 1,
  goal: "x",
  task: { id: "", name: "", status: "", tokensUsed: 0, cost: null },
  agents: {},
  queue: [],
  handOffs: 0,
  messages: [],
  team: { name: "none", agents: [{ name: "a", subscribesTo: [], tools: [] }] },
  base: { commit: null, branch: null },
  options: { workflow: "none-such" },
  files: [],
};

export const loopDoors: Door[] = [
  ["GET /agent/task/{id}/loop", null, "own", "task"],
  ["POST /agent/task/{id}/loop", null, "ownWork", "task", { kind: "add_task", agent: "a", title: "x" }],
  ["POST /agent/loops", null, "startsWork", null, { snapshot: SNAPSHOT }],
];
