import { expect, test } from "vitest";
import { modelName } from "../protocol/index.ts";
import { wishesOf } from "./wishes.ts";

function wishes({ agent, options = {}, repository = {}, operator = {}, isModelChanged = false }) {
  const workflow = { steps: { plan: { agent: "planner" } }, agents: { planner: { model: agent } } };
  const state = { options, workflow, isModelChanged, model: {}, visit: { step: "plan" } };
  const { named, fallbacks, ...rest } = wishesOf(state, { repository, operator });
  return { ...rest, named: named?.map(modelName), fallbacks: fallbacks?.map(modelName) };
}

const operator = { policy: "cheapest", thinking: ["xai/a"], fast: ["xai/b"], fallbacks: ["xai/c"] };

test.each([
  ["no setting", {}, { policy: "fallback", modelClass: "coding" }],
  ["the agent's own model", { agent: "xai/d" }, { policy: "fallback", modelClass: "coding", named: ["xai/d"] }],
  [
    "the operator's settings",
    { agent: "thinking", operator },
    { policy: "cheapest", modelClass: "thinking", named: ["xai/a"], fallbacks: ["xai/c"] },
  ],
  [
    "the nearest of each key",
    {
      agent: "thinking",
      operator,
      repository: { policy: "fastest", agents: { planner: "fast" } },
      options: { routing: { policy: "balanced", fallbacks: [] } },
    },
    { policy: "balanced", modelClass: "fast", named: ["xai/b"], fallbacks: [] },
  ],
  [
    "only the fallbacks of others, when the task names a model",
    { agent: "xai/d", operator, options: { model: "xai/e" } },
    { policy: "fallback", modelClass: "coding", fallbacks: ["xai/c"] },
  ],
  [
    "only the fallbacks, once a person has changed the model",
    { agent: "thinking", options: { routing: operator }, isModelChanged: true },
    { policy: "fallback", modelClass: "thinking", fallbacks: ["xai/c"] },
  ],
])("an agent goes by %s", (_name, given, expected) => {
  expect(wishes(given)).toEqual(expected);
});
