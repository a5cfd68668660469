import { expect, test } from "vitest";
import { startHarness, TARGETS } from "../testing/models/harness.ts";
import { offerOf } from "./offers.ts";

test("the task's own model keeps its price and window while its server does not tell them", async () => {
  const { models, connection } = await startHarness(TARGETS.openrouter, { gateway: true });
  const rates = { input: 1, cacheRead: 1, cacheWrite: 1, output: 3 };
  const model = { ref: TARGETS.openrouter.model, ownKey: null, rates, window: 40_000 };
  const parts = { models, keychain: { connectionFor: async () => connection } };
  expect(await offerOf(parts, { owner: "owner", model, maxCost: 1 }, model.ref)).toMatchObject({ choice: model });
});
