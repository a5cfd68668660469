import { expect, test } from "vitest";
import { loadWorkflow } from "../context/workflow-files.ts";
import { runStarted } from "../testing/runs.ts";
import { decide } from "./decide.ts";
import { settle } from "./settle.ts";

const PREPARED = {
  type: "project_prepared",
  prepared: { base: {}, settings: { setup: null, checks: [] }, sandbox: "none", notices: [] },
};
const DELIVERED = { type: "action_ended", outcome: "delivered" };
const BRIEFED = [
  { type: "conversation_started", system: "", tools: [] },
  { type: "input_added", reason: "brief", text: "Brief." },
];
const lease = (...hooks) => ({ type: "lease_taken", hooks });

/** Each event is an append of its own. */
const after = (...events) => events.reduce((state, event) => settle(state, [event], 0).state, null);
const due = (...events) => decide(after(...events)).map((effect) => effect.point ?? effect.kind);

test("a log from before hooks ends where it did, and one with them leaves the ending to their effect", () => {
  expect(after(runStarted(), { type: "lease_taken" }, PREPARED, DELIVERED).ended).toBe("complete");
  expect(due(runStarted(), lease("task:complete"), PREPARED, DELIVERED)).toEqual(["task:complete"]);
});

test("a person's edit while the completion's hooks run is delivered too", () => {
  const edit = { type: "files_edited", edit: { way: "editor", paths: ["a"], diff: "" } };
  expect(due(runStarted(), lease("task:complete"), PREPARED, DELIVERED, edit)).toEqual(["act"]);
});

test("a message does not carry a delivery past the hooks of its proof", () => {
  const proved = [
    runStarted(),
    lease("test:complete"),
    PREPARED,
    { type: "proof_recorded", proof: { checkpoint: "a" } },
  ];
  expect(due(...proved, { type: "message_sent", text: "Thanks." })).toEqual(["test:complete"]);
});

test("task:received runs for a fork, which is never prepared, but not for a run that is under way", async () => {
  const start = runStarted({ workflow: await loadWorkflow("/nowhere", "quick") });
  const forked = { type: "run_forked", from: {}, plan: null, isUnderWay: true };
  expect(due(start, PREPARED, forked, lease("task:received"))).toEqual(["task:received"]);
  expect(due(start, { type: "lease_taken" }, PREPARED, ...BRIEFED, lease("task:received"))).toEqual(["call_model"]);
});

test("a crash keeps what hooks have decided", () => {
  const start = [runStarted(), lease("task:received", "task:error"), PREPARED];
  const passed = { type: "hooks_passed", point: "task:received", change: { task: "Other" } };
  expect(after(...start, passed, start[1]).options.task).toBe("Other");
  expect(due(...start, passed, start[1])).toEqual(["act"]);

  const report = { point: "task:received", name: "a", source: "operator", outcome: "aborted", message: "No." };
  expect(due(...start, { type: "hook_ran", report }, start[1])).toEqual(["task:error"]);
  expect(after(...start, { type: "hook_ran", report }, lease())).toMatchObject({
    ended: "error",
    error: { code: "hook_abort" },
  });
});
