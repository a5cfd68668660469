import { expect, test } from "vitest";
import { readConfig } from "../proof/config.ts";

const PATH = ".proofloop/config.yaml";

async function modelsIn(text) {
  return (await readConfig({ files: new Map([[PATH, {}]]), read: async () => Buffer.from(text) })).models;
}

test.each([
  ["models: Cheapest", { policy: "cheapest" }],
  ["\uFEFFmodels:\r\n  # Ours\r\n  Policy: BALANCED \r\n\r\n  coding:\r\n", { policy: "balanced" }],
  ["models:\n  fast: ollama/qwen3:8b, claude-haiku-5-5", { fast: ["ollama/qwen3:8b", "claude-haiku-5-5"] }],
  ["models:\n  agents:\n    Planner: Coding\n    verifier:", { agents: { planner: "Coding" } }],
  ["models:\n  fallbacks: none", { fallbacks: [] }],
  ["models:\n  fallbacks:", { fallbacks: [] }],
])("%j is read", async (text, settings) => {
  expect(await modelsIn(text)).toEqual(settings);
});

test.each([
  ["models: claude-opus-5-6", /models.policy.*cheapest/],
  ["models:\n  - openai/gpt-6-luna", /must be one of the policies/],
  ["models:\n  planner: thinking", /has no key planner. The keys are policy/],
  ["models:\n  coding: gpt-6-luna", /models.coding.*Write provider\/model/],
  ["models:\n  coding: tour/scripted", /names no model/],
])("%j is refused with the fix", async (text, message) => {
  await expect(modelsIn(text)).rejects.toThrow(message);
});
