import { randomInt } from "node:crypto";
import { OWNER, TaskRequest } from "@proofloop/engine/protocol";
import { temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { startModelStandIn } from "@proofloop/engine/testing/models/index.ts";
import { readConfig, startService } from "@proofloop/worker";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  bash,
  call,
  calls,
  KEY,
  submitPlan,
  submitReview,
  submitVerdict,
  submitWork,
  write,
} from "./support/agents.ts";

const SEED = Number(process.env.PROOFLOOP_TEST_SEED ?? randomInt(2 ** 31));
const RUNS = Number(process.env.PROOFLOOP_TEST_RUNS ?? 2);
const TURNS = Number(process.env.PROOFLOOP_TEST_TURNS ?? 120);
const RULE = "Never round before the last step.";

const MODELS = [
  ["anthropic/claude-sonnet-5-6"],
  ["anthropic/claude-haiku-4-5"],
  ["openai/gpt-5.6-sol"],
  ["mistral/mistral-medium-latest", "mistral"],
  ["xai/grok-4.7", "xai"],
  ["gemini/gemini-3-pro", "gemini"],
  ["local/model.gguf", "llamacpp"],
];
const sampled = fc.sample(fc.integer({ min: 30_000, max: 60_000 }), { seed: SEED, numRuns: MODELS.length });
const WINDOWS = Object.fromEntries(MODELS.map(([name], place) => [name, place === 0 ? 30_000 : sampled[place]]));

/** Runs a task in this process against a strict stand-in with the given window, and gives its log. */
async function startRunner() {
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  const HOME = temporaryFolder();
  const env = {
    PATH: process.env.PATH,
    HOME,
    PROOFLOOP_HOME: HOME,
    PROOFLOOP_SANDBOX: "none",
    PROOFLOOP_OPENAI_API: "responses",
  };
  const { engine, stop } = await startService(readConfig({ ...env, PROOFLOOP_WINDOWS: JSON.stringify(WINDOWS) }));
  onTestFinished(stop);

  return async ({ model: [model, dialect], contextWindow = WINDOWS[model], script, files, body }) => {
    const [provider, id] = model.split("/");
    const standIn = await startModelStandIn({
      key: KEY,
      dialect,
      contextWindow,
      hidesWindow: true,
      models: [id],
      script,
      keepsRequests: false,
    });
    onTestFinished(standIn.close);
    await engine.connectProvider(OWNER, {
      provider,
      key: KEY,
      url: standIn.url + (provider === "anthropic" ? "" : "/v1"),
    });
    const request = {
      repo: temporaryRepository(files),
      model,
      mode: "execute",
      checks: [],
      agent_limits: { executor: 1e7 },
    };
    const task = await engine.start(OWNER, TaskRequest.parse({ ...request, ...body }));
    const log = [];
    for await (const { events } of engine.log(OWNER, task.id, { after: 0, signal: AbortSignal.timeout(600_000) })) {
      log.push(...events);
      if (log.some(({ type }) => ["run_completed", "run_failed", "wait_opened"].includes(type))) break;
    }
    await engine.disconnectProvider(OWNER, provider);
    const { status, error } = await engine.task(OWNER, task.id);
    return { status, error, rejections: standIn.rejections, all: (type) => log.filter((event) => event.type === type) };
  };
}

const Line = fc.constantFrom(
  "const total = sum(a, b);\n",
  "数値を丸める前に合計する。\n",
  '"\\"\t\u0001\n',
  "😀",
  "x",
  "\n",
);
const Content = (most) =>
  fc.tuple(Line, fc.nat(most)).map(([line, size]) => line.repeat(Math.ceil(size / line.length)));
const Call = fc.oneof(
  fc
    .constantFrom("a.txt", "b.txt", "web/c.txt")
    .chain((path) => fc.nat(50).map((offset) => call("read", { path, offset }))),
  fc.constantFrom("a.txt", "b.txt").map((path) => bash(`cat ${path}`)),
  fc.tuple(fc.nat(3), Content(30_000)).map(([place, content]) => write(`new-${place}.txt`, content)),
  fc.constant({ name: "edit", rawArguments: '{"path": ' }),
);
const Turn = fc.record({
  text: Content(3000),
  thinking: Content(3000),
  calls: fc.array(Call, { minLength: 1, maxLength: 6 }),
});
const Scene = fc.record({
  model: fc.constantFrom(...MODELS),
  task: Content(8000).map((text) => `Round the totals. ${text}`.trim()),
  named: fc.subarray(["a.txt", "b.txt"]),
  files: fc.record({
    "a.txt": Content(200_000),
    "b.txt": Content(60_000),
    "web/c.txt": Content(2000),
    "web/AGENTS.md": Content(90_000),
  }),
  turns: fc.array(Turn, { minLength: 3, maxLength: 8 }),
  summary: Content(60_000),
});
// A few random scenes may all fit their windows. This one never does, so every run has a summary fall due with calls still open.
const OVERFLOWING = {
  model: MODELS[0],
  task: "Round the totals.",
  named: [],
  files: {},
  turns: Array.from({ length: 8 }, (_, turn) => ({
    text: "const total = sum(a, b);\n".repeat(600),
    calls: ["a", "b", "c"].map((name) => write(`${name}-${turn}.txt`, `${turn}`)),
  })),
  summary: "The files are written.",
};

test(`no conversation yields a request that is refused (PROOFLOOP_TEST_SEED=${SEED})`, async () => {
  const run = await startRunner();
  let summaries = 0;
  const property = fc.asyncProperty(Scene, async ({ model, task, named, files, turns, summary }) => {
    const left = [...turns];
    const forgetful = [];
    const script = ({ submitTool, messages: [first] }) => {
      if (!submitTool) return { text: summary };
      const binding = [task, RULE, ...(submitTool === "submit_work" ? ["The whole plan."] : [])];
      forgetful.push(...binding.filter((words) => !first.text.includes(words)));
      const others = {
        submit_plan: submitPlan("The whole plan."),
        submit_review: submitReview(),
        submit_verdict: submitVerdict(),
      };
      return others[submitTool] ?? left.shift() ?? submitWork();
    };
    const ended = await run({ model, script, files: { ...files, "AGENTS.md": RULE }, body: { task, files: named } });
    expect(ended.rejections).toEqual([]);
    expect(forgetful).toEqual([]);
    // Replies that are cut off three times over, or that repeat themselves, stop any task.
    expect(ended.error?.code ?? ended.status, ended.error?.message).toMatch(/^(complete|stuck)$/);
    summaries += ended.all("conversation_summarised").length;
  });
  await fc.assert(property, { seed: SEED, examples: [[OVERFLOWING]], numRuns: RUNS + 1, endOnFailure: true });
  expect(summaries).toBeGreaterThan(0);
}, 3_600_000);

test(`a task of ${TURNS} turns completes on the smallest window, and one of 40 is read from the cache`, async ({
  annotate,
}) => {
  const run = await startRunner();
  const long = Array.from(
    { length: 2000 },
    (_, line) => `export const value${line} = compute(${line}, "${"x".repeat(12)}");\n`,
  );
  function play(turns, model) {
    let turn = 0;
    const script = ({ submitTool }) => {
      if (!submitTool) return { text: `Up to turn ${turn}.` };
      if (++turn === turns) return submitWork();
      return calls(
        turn % 4 === 0 ? write("turn.txt", `${turn}`) : call("read", { path: "long.js", offset: turn, limit: 40 }),
      );
    };
    const contextWindow = WINDOWS[model] ?? 1_000_000;
    return run({
      model: [model],
      contextWindow,
      script,
      files: { "long.js": long.join("") },
      body: { task: "Go on.", workflow: "quick" },
    });
  }

  const longest = await play(TURNS, "anthropic/claude-sonnet-5-6");
  expect(longest).toMatchObject({ status: "complete", rejections: [] });
  expect(longest.all("model_replied")).toHaveLength(TURNS);
  expect(longest.all("conversation_summarised").length).toBeGreaterThanOrEqual(Math.floor(TURNS / 60));

  await annotate(`${longest.all("conversation_summarised").length} summaries`);

  for (const model of ["anthropic/claude-opus-5-6", "openai/gpt-5.6-terra"]) {
    const usages = (await play(40, model)).all("model_replied").map(({ reply }) => reply.usage);
    const sum = (kind) => usages.reduce((total, usage) => total + usage[kind], 0);
    expect(usages).toHaveLength(40);
    const share = sum("cacheRead") / (sum("cacheRead") + sum("cacheWrite") + sum("input"));
    await annotate(`${model}: ${(100 * share).toFixed(1)}% of the input was read from the cache`);
    expect(share, model).toBeGreaterThanOrEqual(0.9);
  }
}, 900_000);
