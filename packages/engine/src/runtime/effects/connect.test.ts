import { expect, test } from "vitest";
import { loadWorkflow } from "../../context/workflow-files.ts";
import { decide } from "../../core/decide.ts";
import { settle } from "../../core/settle.ts";
import { runStarted } from "../../testing/runs.ts";
import { callModel } from "./call-model.ts";
import { summarise } from "./summarise.ts";

const ROUTED = { ref: { provider: "mistral", id: "routed" }, rates: null, ownKey: null };
const START = [
  runStarted({ workflow: await loadWorkflow("/nowhere", "quick") }),
  { type: "project_prepared", prepared: { base: {}, settings: { setup: null, checks: [] }, notices: [] } },
];
const after = (...events) => [...START, ...events].reduce((state, event) => settle(state, [event], 0).state, null);

// The key that a person gave at such a wait would go to the task's own provider.
test.each([callModel, summarise])("%o never asks for the key of another provider than the task's", async (effect) => {
  const state = after({ type: "conversation_started", system: "", tools: [], model: ROUTED });
  const events = [];
  const keychain = { connectionFor: async () => ({ missing: "Give a key." }) };
  await effect({ state, parts: { keychain }, record: { commit: (event) => events.push(event) } });
  expect(events).toMatchObject([{ type: "model_fell_back", model: state.model }]);
});

test("a model that is chosen while a first prompt is being made has it made anew", () => {
  const [[was], [now]] = [after(), after({ type: "model_changed", model: ROUTED })].map(decide);
  expect([was.kind, now.kind]).toEqual(["brief", "brief"]);
  expect(now.id).not.toBe(was.id);
});
