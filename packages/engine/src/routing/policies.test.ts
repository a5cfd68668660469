import { expect, test } from "vitest";
import { createModels, parseModel } from "../models/index.ts";
import { providerDefaults } from "../protocol/index.ts";
import { classesOf, ranked } from "./policies.ts";

const models = createModels();
const priced = (rate) => ({ input: rate, output: rate, cacheRead: rate, cacheWrite: rate });
const STANDINGS = {
  unpriced: { rates: null, latencyMs: 900 },
  swift: { rates: priced(10), latencyMs: 500 },
  fair: { rates: priced(2), latencyMs: 1000 },
  cheap: { rates: priced(1), latencyMs: 9000 },
  untried: { rates: priced(6), latencyMs: null },
};

test.each([
  ["fallback", "unpriced swift fair cheap untried"],
  ["cheapest", "cheap fair untried swift unpriced"],
  ["fastest", "untried swift unpriced fair cheap"],
  ["balanced", "fair untried swift cheap unpriced"],
])("%s prefers %s", (policy, order) => {
  expect(ranked(policy, Object.keys(STANDINGS), (name) => STANDINGS[name]).join(" ")).toBe(order);
});

test.each([
  ["anthropic/claude-sonnet-5-6", "thinking coding"],
  ["openrouter/anthropic/claude-sonnet-4.6", "thinking coding"],
  ["gemini/gemini-3.8-flash", "thinking coding"],
  ["openai/gpt-4.1", "coding"],
  ["local/qwen3-coder:30b-a3b", "coding"],
  ["openai/gpt-5.4-mini", "fast"],
  ["local/qwen3:8b", "fast"],
])("%s is of the classes: %s", async (name, classes) => {
  expect(classesOf(await models.describe(null, parseModel(name))).join(" ")).toBe(classes);
});

test("no policy by itself chooses a model that costs more than its provider's default", () => {
  for (const [provider, { model, siblings }] of Object.entries(providerDefaults)) {
    const price = (id) => models.rates({ provider, id }).output;
    for (const id of siblings) expect(price(id)).toBeLessThan(price(model));
  }
});
