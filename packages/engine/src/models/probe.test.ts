import { describe, expect, test } from "vitest";
import { startHarness, TARGETS } from "../testing/models/harness.ts";

const { anthropic, responses, ollama } = TARGETS;
const refusal = (message) => ({ code: "invalid_input", message: expect.stringMatching(message) });

describe.each(Object.entries({ anthropic, responses, ollama }))("%s", (_name, target) => {
  const { provider, id } = target.model;

  test.each([id, null])("lists the models and spends nothing (model: %s)", async (modelId) => {
    const { models, connection, standIn } = await startHarness(target, { models: [id, "other"] });
    expect(await models.probe(provider, connection, modelId)).toEqual({ models: [id, "other"] });
    expect(standIn.requests).toEqual([]);
  });

  test("tries a gateway with one tiny call", async () => {
    const { models, connection, standIn } = await startHarness(target, { gateway: true });
    expect(await models.probe(provider, connection, "house")).toEqual({ models: [] });
    expect(standIn.requests).toMatchObject([{ model: "house", maxOutputTokens: 16 }]);
  });

  test("names an unknown model and the known ones", async () => {
    const { models, connection } = await startHarness(target, { models: ["one", "two"] });
    await expect(models.probe(provider, connection, id)).rejects.toMatchObject(
      refusal(/not know the model.*one, two$/),
    );
  });

  test("names a wrong key, and a server that is down", async () => {
    const { models, connection, standIn } = await startHarness(target, { key: "another" });
    await expect(models.probe(provider, connection, null)).rejects.toMatchObject(refusal(/did not accept the API key/));
    await standIn.close();
    await expect(models.probe(provider, connection, null)).rejects.toMatchObject(refusal(/could not be reached/));
  });
});

test("a local URL without /v1 gets the fix", async () => {
  const { models, connection, standIn } = await startHarness(ollama);
  await expect(models.probe("local", { ...connection, url: standIn.url }, null)).rejects.toMatchObject(
    refusal(/ends in \/v1/),
  );
});

test("OpenRouter's list is public, so its key is tried with a call", async () => {
  const { models, connection } = await startHarness(TARGETS.openrouter);
  await expect(models.probe("openrouter", { ...connection, key: "wrong" }, null)).rejects.toThrow("did not accept");
});

test("Gemini's models are listed by the names that its requests take", async () => {
  const { models, connection } = await startHarness(TARGETS.gemini, { models: ["gemini-3.8-flash"] });
  expect(await models.probe("gemini", connection, null)).toEqual({ models: ["gemini-3.8-flash"] });
});
