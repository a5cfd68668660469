import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { call, calls, submitPlan, submitReview, submitVerdict, submitWork, turnOf } from "./support/agents.ts";
import { readEvents } from "./support/client.ts";
import { type Product, startProduct } from "./support/product.ts";
import { FIX, SUM } from "./support/sum.ts";

const SERVERS = {
  anthropic: {},
  openai: {},
  mistral: { dialect: "mistral" },
  openrouter: { dialect: "openrouter", models: ["anthropic/claude-sonnet-5.5", "anthropic/claude-next"] },
  gemini: { dialect: "gemini" },
  xai: { dialect: "xai" },
  local: { dialect: "ollama", models: ["small:8b", "stated:30b"], contextWindow: 16_000 },
};
const SUBMISSIONS = { submit_plan: submitPlan(), submit_review: submitReview(), submit_verdict: submitVerdict() };
const LIMITED = { httpError: { status: 429, retryAfter: 30 } };
const DOWN = { httpError: { status: 503, retryAfter: 0 } };
const SONNET = "anthropic/claude-sonnet-5-6";
const keyOf = (provider) => `sk-made-up-for-${provider}`;

const standIns = {};
const plays = [];
let product: Product;

async function answer(provider, request) {
  const play = plays[/\(play (\d+)\)/.exec(request.messages[0].text)?.[1]];
  const model = `${provider}/${request.model}`;
  play?.models.push(model);
  const usual = request.submitTool === "submit_work" && turnOf(request) === 0 ? calls(FIX) : submitWork();
  return (await play?.script(model, request, play.started)) ?? SUBMISSIONS[request.submitTool] ?? usual;
}

/** What is down is remembered, so each test that fails a model has that model to itself. */
async function play(body, script = () => null, config = undefined) {
  const models = [];
  const entry = { models, script };
  const task = `Make sum add (play ${plays.push(entry) - 1})`;
  const repo = temporaryRepository({ ...SUM, ...(config && { ".proofloop/config.yaml": config }) });
  entry.started = product.start({ task, repo, mode: "execute", workflow: "quick", checks: [], ...body });
  const id = await entry.started;
  const notices = async () =>
    (await product.events(id)).flatMap(({ type, data }) => (type === "notice" ? data.message : []));
  return { id, models, notices, task: await product.settled(id) };
}

beforeAll(async () => {
  const variables = { PROOFLOOP_OPENAI_API: "responses", PROOFLOOP_WINDOWS: '{"ollama/stated:30b": 64000}' };
  for (const [provider, options] of Object.entries(SERVERS)) {
    const key = keyOf(provider);
    standIns[provider] = await startModelStandIn({ ...options, key, script: (request) => answer(provider, request) });
    const name = `PROOFLOOP_${provider.toUpperCase()}`;
    variables[`${name}_URL`] = standIns[provider].url + (provider === "anthropic" ? "" : "/v1");
    // One provider is left without a key, and so is not connected.
    if (provider !== "xai") variables[`${name}_KEY`] = key;
  }
  product = await startProduct(variables);
});
afterEach(() => {
  expect(Object.values(standIns).flatMap(({ rejections }) => rejections.splice(0))).toEqual([]);
  expect(product.output()).not.toContain('"fault"');
});
afterAll(() => Promise.all([product?.stop(), ...Object.values(standIns).map(({ close }) => close())]));

test("with no setting, every agent has the task's model, and one rate limit is waited out", async () => {
  const failures = [{ httpError: { status: 429, retryAfter: 0 } }];
  const { task, models, notices } = await play({ workflow: "task" }, () => failures.shift());
  expect([task.status, ...new Set(models), ...(await notices())]).toEqual(["complete", SONNET]);
});

test("one conversation goes on through five providers, each of which fails after a turn", async () => {
  const chain = [
    "anthropic/claude-opus-5-6",
    "openai/gpt-6-luna",
    "gemini/gemini-3.7-flash",
    "mistral/codestral-2508",
    "openrouter/anthropic/claude-next",
    "anthropic/claude-opus-5-5",
  ];
  const { task, models, notices } = await play(
    { model: chain[0], routing: { fallbacks: chain.slice(1) }, max_cost: 5 },
    (model, request) => {
      const turn = turnOf(request);
      if (turn === chain.length) return submitWork();
      const work = calls(call("read", { path: "sum.js", offset: 1, limit: turn + 1 }), call("list", {}));
      return model === chain[turn] ? { thinking: "Look first.", text: "Reading.", ...work } : LIMITED;
    },
  );
  expect(task).toMatchObject({ status: "complete", cost: expect.any(Number) });
  expect(models).toEqual(chain.flatMap((model) => [model, model]));
  expect(await notices()).toEqual(
    chain.slice(1).map((model) => expect.stringMatching(`^Going on with ${model}. .* is limiting the rate`)),
  );
  const last = standIns.anthropic.requests.at(-1);
  expect(last.messages.filter(({ role }) => role === "tool")).toHaveLength(2 * chain.length);
});

test("an outage moves a task to another connected provider, and the next task does not try again", async () => {
  const model = "anthropic/claude-opus-4-8";
  const first = await play({ model }, (called) => (called === model ? DOWN : null));
  expect(first.models).toEqual([model, model, model, "openai/gpt-5.6-sol", "openai/gpt-5.6-sol"]);
  const next = await play({ model });
  expect([next.task.status, ...new Set(next.models)]).toEqual(["complete", "openai/gpt-5.6-sol"]);
  expect(await next.notices()).toEqual([`Going on with openai/gpt-5.6-sol. ${model} has just been failing.`]);
});

test("when all are down the task stops without going in circles, and resumes with its own model", async () => {
  const [model, spare] = ["anthropic/claude-opus-4-7", "openai/gpt-5.4"];
  let reply = DOWN;
  const { id, task, models } = await play({ model, routing: { fallbacks: [spare] } }, () => reply);
  expect(task.error).toMatchObject({ code: "provider_error" });
  expect(models.splice(0)).toEqual([...Array(3).fill(model), ...Array(7).fill(spare), ...Array(7).fill(model)]);
  reply = null;
  await product.answer(id, "resume");
  expect([(await product.settled(id)).status, ...models]).toEqual(["complete", model, model]);
});

test.each([
  ["the key", "anthropic/claude-opus-4-6", { status: 403 }],
  ["the history", "anthropic/claude-sonnet-4-6", { status: 400, message: "Function call lacks a thought_signature." }],
])("a spare that refuses %s sends the task back to wait for its own model", async (_name, model, httpError) => {
  // The second case shows that one task's refusal keeps no other from the spare.
  const spare = "openai/gpt-4.1";
  const failures = [DOWN, DOWN, DOWN, { httpError }, DOWN];
  const { task, models } = await play({ model, routing: { fallbacks: [spare] } }, () => failures.shift());
  expect([task.status, ...models]).toEqual(["complete", model, model, model, spare, model, model, model]);
});

test("a model that the person chooses takes over from a call that then fails, and from a wait", async () => {
  const [first, second, third] = ["mistral/first", "mistral/second", "mistral/third"];
  const choose = (id, model) => product.call(`POST /agent/task/${id}/model`, { model });
  async function chooseInWait(id) {
    for await (const { type } of readEvents(await product.request(`/agent/task/${id}/events`)))
      if (type === "retry") return choose(id, third);
  }
  const { task, models } = await play(
    { model: first, routing: { fallbacks: [] } },
    async (model, _request, started) => {
      if (model === first) return choose(await started, second).then(() => ({ httpError: { status: 402 } }));
      if (model === second) void chooseInWait(await started);
      return model === second ? { httpError: { status: 429, retryAfter: 290 } } : null;
    },
  );
  expect([task.status, ...models]).toEqual(["complete", first, second, third, third]);
});

test("a task that is run again keeps the key that its routing needs", async () => {
  const { id } = await play({ model: "xai/grok-4.7", api_key: keyOf("xai"), routing: { coding: ["xai/grok-4.6"] } });
  const again = await product.call(`POST /agent/task/${id}/again`, {});
  expect(again.httpStatus).toBe(201);
  expect((await product.settled(again.id)).status).toBe("complete");
});

test("a key that the routing shows to be another provider's is never sent to the default one", async () => {
  const { lookups } = standIns.anthropic;
  const before = lookups.length;
  const body = { task: "x", api_key: keyOf("openai"), routing: { coding: ["openai/gpt-6-luna"] } };
  expect(await product.call("POST /agent/task", body)).toMatchObject({ httpStatus: 400 });
  expect(lookups).toHaveLength(before);
});

test.each([
  ["has its own key", { model: "anthropic/claude-opus-5", api_key: keyOf("anthropic") }],
  ["forbids it", { model: "anthropic/claude-sonnet-5", routing: { fallbacks: [] } }],
  ["has a local model", { model: "local/stated:30b" }],
])("a task that %s never leaves its provider", async (_name, body) => {
  const { task, models } = await play(body, () => DOWN);
  expect([task.error.code, ...models]).toEqual(["provider_error", ...Array(7).fill(body.model)]);
});

test("a policy chooses for each agent within its class, and with an own key within one provider", async () => {
  const body = { workflow: "task", routing: { policy: "cheapest" } };
  const [flash, haiku] = ["gemini/gemini-3.8-flash", "anthropic/claude-haiku-5-5"];
  expect((await play(body)).models).toEqual([flash, flash, flash, flash, haiku]);
  expect((await play({ ...body, api_key: keyOf("anthropic") })).models).toEqual([...Array(4).fill(SONNET), haiku]);
});

test("the fastest is whichever has answered soonest, after each has been tried", async () => {
  const coding = ["mistral/slow", "mistral/swift"];
  const slowly = () => new Promise((resolve) => setTimeout(resolve, 200, submitWork()));
  // Time is scaled by length, so no stall of this machine can make so long a reply the slower one.
  const swiftly = { ...submitWork(), usage: { output: 300_000 } };
  const chosen = [];
  for (let round = 0; round < 3; round++) {
    const script = (model) => (model === coding[0] ? slowly() : swiftly);
    chosen.push(...(await play({ routing: { policy: "fastest", coding } }, script)).models);
  }
  expect(chosen).toEqual([...coding, coding[1]]);
});

test("a repository routes among the connected providers, unless the task names its model", async () => {
  const config =
    "models:\n  coding: [xai/grok-4.7, mistral/codestral-latest]\n  agents:\n    planner: gemini/gemini-4-argon\n";
  const routed = await play({ workflow: "task" }, undefined, config);
  expect([...new Set(routed.models)]).toEqual(["gemini/gemini-4-argon", "mistral/codestral-latest", SONNET]);
  expect(await routed.notices()).toEqual([
    expect.stringContaining("xai/grok-4.7 can't be used until xai is connected"),
  ]);
  expect((await play({ model: SONNET }, undefined, config)).models).toEqual([SONNET, SONNET]);
});

test("a resume keeps an agent's model, unless it names one", async () => {
  const model = "mistral/mistral-large-4";
  const { id, models } = await play({ routing: { agents: { executor: model } } }, (called) =>
    called === model ? { refusal: true } : null,
  );
  // It may be meant for the model that failed, and would go to the task's own.
  expect(await product.call(`POST /agent/task/${id}/resume`, { api_key: keyOf("mistral") })).toMatchObject({
    httpStatus: 400,
    error: { message: expect.stringContaining(model) },
  });
  for (const resumption of [{ budget_limit: 1_000_000 }, { model: SONNET }]) {
    await product.answer(id, "resume", resumption);
    await product.settled(id);
  }
  expect(models).toEqual([model, model, SONNET, SONNET]);
});

test("Ollama's small window stops the first task once it is known, and the next before it starts", async () => {
  const body = { model: "ollama/small:8b" };
  const reason = expect.stringMatching(/window of 16,000 tokens.*30,000.*OLLAMA_CONTEXT_LENGTH/);
  expect((await play(body)).task.error).toMatchObject({ recoverable: true, message: reason });
  expect(await product.call("POST /agent/task", { task: "x", ...body })).toMatchObject({
    httpStatus: 400,
    error: { message: reason },
  });
});

test.each([
  [{ model: "openai/gpt-4" }, "openai/gpt-4 has a window of 8,192 tokens"],
  [{ routing: { policy: "best" } }, "routing.policy"],
  [{ routing: { agents: { executer: "fast" } } }, "this workflow's agents are"],
  [{ routing: { agents: { executor: "quick" } } }, "The classes are thinking, coding, fast"],
  [{ routing: { fallbacks: ["xai/grok-4.7"] } }, "until xai is connected"],
  [{ routing: { fast: ["mistral/unpriced"] }, max_cost: 1 }, "mistral/unpriced has no known price"],
  [{ routing: { fast: ["openai/gpt-6-luna"] }, api_key: keyOf("anthropic") }, "came with its own anthropic key"],
])("%j is refused with the reason", async (body, reason) => {
  expect(await product.call("POST /agent/task", { task: "x", ...body })).toMatchObject({
    httpStatus: 400,
    error: { message: expect.stringContaining(reason) },
  });
});
