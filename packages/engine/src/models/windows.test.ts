import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { onLoopback } from "../testing/loopback.ts";
import { startHarness, TARGETS } from "../testing/models/harness.ts";
import { createModels, parseModel } from "./index.ts";
import { statedWindow } from "./windows.ts";

const vllm = { api: "chat", model: { provider: "local", id: "team/coder" }, dialect: "vllm" };
const { anthropic, mistral, openrouter, llamacpp, gemini, ollama } = TARGETS;

test.each(Object.entries({ anthropic, mistral, openrouter, llamacpp, vllm }))(
  "%s tells a model's window",
  async (_name, target) => {
    const { models, connection } = await startHarness(target, { models: [target.model.id], contextWindow: 48_000 });
    expect(await models.describe(connection, target.model)).toMatchObject({ window: 48_000, refusal: null });
  },
);

test.each(Object.entries({ anthropic, mistral, openrouter, llamacpp, vllm, gemini }))(
  "%s names its window when it refuses a prompt",
  async (_name, target) => {
    const { failure } = await startHarness(target, { contextWindow: 20 });
    expect(await failure()).toMatchObject({ kind: "too_long", window: 20 });
  },
);

test.each([
  ["input length and `max_tokens` exceed context limit: 190000 + 21333 > 200000, decrease either", 200_000],
  ["This model's maximum prompt length is 131,072 but the request contains 140000 tokens.", 131_072],
  ['{"type":"exceed_context_size_error","n_prompt_tokens":70000,"n_ctx":65536}', 65_536],
  ["Your input exceeds the context window of this model.", undefined],
])("%s", (refusal, window) => {
  expect(statedWindow(refusal)).toBe(window);
});

test.each([
  ["anthropic/claude-haiku-4-5", 200_000],
  ["anthropic/claude-sonnet-5-6", 1_000_000],
  ["openrouter/google/gemini-9-pro", 1_000_000],
  ["mistral/mistral-medium-latest", 128_000],
  ["openai/house-model", null],
  ["local/gpt-4", null],
  ["local/stated", 40_000],
])("where no server tells, %s has a window of %s", async (name, window) => {
  const models = createModels({ windows: { "local/stated": 40_000 } });
  expect(await models.describe(null, parseModel(name))).toMatchObject({ window, refusal: null });
});

test("a gateway with one route is asked once, and its model goes by its name", async () => {
  const { models, connection, standIn } = await startHarness(anthropic, { gateway: true });
  await models.describe(connection, anthropic.model);
  expect(await models.describe(connection, anthropic.model)).toMatchObject({ window: 1_000_000, isServed: false });
  expect(standIn.lookups).toHaveLength(1);
});

test("a server that never answers a lookup holds nothing up", async () => {
  const server = createServer(() => {});
  const { url, close } = await onLoopback(server);
  onTestFinished(close);
  const connection = { api: "chat", key: null, url: `${url}/v1` };
  expect(await createModels().describe(connection, mistral.model)).toMatchObject({ window: 128_000 });
});

test("a small window is refused until its server has a larger one", async () => {
  const served = { id: "model.gguf", meta: { n_ctx: 8192 } };
  const server = createServer((_request, response) =>
    response.setHeader("content-type", "application/json").end(JSON.stringify({ data: [served] })),
  );
  const { url, close } = await onLoopback(server);
  onTestFinished(close);
  const connection = { api: "chat", key: null, url: `${url}/v1` };
  const models = createModels();
  expect((await models.describe(connection, llamacpp.model)).refusal).toMatch(/8,192 tokens.*-c 64000/);
  served.meta.n_ctx = 30_000;
  expect((await models.describe(connection, llamacpp.model)).refusal).toBeNull();
});

test("Ollama's model has the least window until it has been loaded", async () => {
  const { models, connection, reply } = await startHarness(ollama, { models: ["qwen3:8b"], contextWindow: 65_536 });
  expect((await models.describe(connection, ollama.model)).window).toBe(30_000);
  await reply();
  expect((await models.describe(connection, ollama.model)).window).toBe(65_536);
});
