import { expect, test } from "vitest";
import { settle } from "../core/settle.ts";
import { loadLoopTeam } from "../loop/for-task.ts";
import { runStarted } from "../testing/runs.ts";
import { loopValue } from "./loop-brief.ts";
import { loadWorkflow } from "./workflow-files.ts";

test("as a prompt is cut, an agent keeps its latest notes, and at last none", async () => {
  const workflow = await loadWorkflow("/nowhere", "loop");
  const { loop } = await loadLoopTeam({ files: new Map() }, { workflow, options: {} });
  const prepared = { base: {}, settings: { setup: null, checks: [] }, sandbox: "none", notices: [], loop };
  const notes = ["a", "b", "c", "d"].map((text) => ({
    type: "loop_changed",
    change: { kind: "add_memory", agent: "planner", text },
  }));
  const { state } = settle(null, [runStarted({ workflow }), { type: "project_prepared", prepared }, ...notes], 0);
  expect([1, 1 / 2, 1 / 64, 0].map((share) => loopValue(state, share).memory.join(""))).toEqual([
    "abcd",
    "cd",
    "d",
    "",
  ]);
});
