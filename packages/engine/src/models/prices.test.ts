import { expect, test } from "vitest";
import { providerDefaults } from "../protocol/index.ts";
import { startHarness, TARGETS } from "../testing/models/harness.ts";
import { createPrices } from "./prices.ts";
import { parseModel } from "./providers.ts";

const usage = { input: 200, cacheRead: 800, cacheWrite: 100, output: 50 };

test.each([
  ["anthropic", 200 * 2 + 800 * 0.1 + 100 * 2.5 + 50 * 10],
  ["responses", 200 * 4 + 800 * 0.4 + 100 * 5 + 50 * 20],
  ["chat", 200 * 4 + 800 * 0.4 + 100 * 5 + 50 * 20],
])("%s prices each token once, at its own rate", async (name, millionths) => {
  const { reply } = await startHarness(TARGETS[name], { script: () => ({ text: "Done.", usage }) });
  expect((await reply()).cost * 1e6).toBeCloseTo(millionths, 6);
});

test.each(["anthropic", "openai", "mistral", "xai", "openrouter", "gemini"])(
  "the default model of %s has rates that agree with its cost",
  (provider) => {
    const model = { provider, id: providerDefaults[provider].model };
    const { rates, cost } = createPrices();
    const expected = Object.entries(usage).reduce((sum, [kind, count]) => sum + count * rates(model)[kind], 0);
    expect(expected).toBeGreaterThan(0);
    expect(cost(model, usage)).toBeCloseTo(expected, 12);
  },
);

test("a long prompt costs what its tier does", () => {
  const long = { input: 1_000_000, cacheRead: 0, cacheWrite: 0, output: 0 };
  expect(createPrices().cost(parseModel("openai/gpt-5.6-sol"), long)).toBeCloseTo(8);
});

test.each(["anthropic/house-model", "local/gpt-4o"])("%s has no price until it is given one", (name) => {
  const model = parseModel(name);
  expect([createPrices().rates(model), createPrices().cost(model, usage)]).toEqual([null, null]);
  expect(createPrices({ [name]: { input: 1, output: 3 } }).cost(model, usage) * 1e6).toBeCloseTo(1250);
});

test("OpenRouter's own list prices a model, and its Claude is asked to cache", async () => {
  const model = parseModel("openrouter/anthropic/claude-next");
  const { reply, standIn } = await startHarness(
    { ...TARGETS.openrouter, model },
    { models: [model.id], script: () => ({ text: "Done.", usage }) },
  );
  expect((await reply()).cost * 1e6).toBeCloseTo(200 * 3 + 800 * 0.3 + 100 * 3 + 50 * 12);
  expect(JSON.parse(standIn.requests[0].raw).cache_control).toEqual({ type: "ephemeral" });
});

test("a reply keeps the price that its conversation began with, when OpenRouter's list can't be had", async () => {
  const { reply } = await startHarness(TARGETS.openrouter, { gateway: true, script: () => ({ text: "Done.", usage }) });
  const rates = { input: 1, cacheRead: 1, cacheWrite: 1, output: 3 };
  expect((await reply({ rates })).cost).toBe(1250);
});

test("a price is found under any name that a task may give its model", () => {
  const price = { input: 0, output: 0 };
  const { cost } = createPrices({ "ollama/qwen3:8b": price, "claude-house": price, "no-provider": price });
  expect(["local/qwen3:8b", "anthropic/claude-house"].map((name) => cost(parseModel(name), usage))).toEqual([0, 0]);
});
