import { existsSync } from "node:fs";
import { temporaryFolder, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, call, calls, edit, heardIn, submitWork, turnOf, write } from "./support/agents.ts";
import { readEvents } from "./support/client.ts";
import { residentMegabytes } from "./support/processes.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX } from "./support/sum.ts";

const stage = useStage();
const QUICK = { workflow: "quick", checks: [] };
const lastWords = (request) => request.messages.at(-1).text;

/** Writes a new file each turn, for `turns` turns. */
const busy = (turns, words = 10) => [
  (request) =>
    turnOf(request) < turns ? calls(write(`file${turnOf(request)}.txt`, "word ".repeat(words))) : submitWork(),
];

test("a token budget stops the task within 5% of the limit, and a higher one lets it finish", async () => {
  const { id } = await stage.play({ executor: busy(50) }, { ...QUICK, budget_limit: 100_000 });

  const stopped = await stage.product.settled(id);
  expect(stopped.error).toMatchObject({
    code: "budget_exceeded",
    recoverable: true,
    message: expect.stringContaining("budget_limit"),
  });
  expect(stopped.tokensUsed).toBeGreaterThan(95_000);
  expect(stopped.tokensUsed).toBeLessThanOrEqual(100_000);

  await stage.product.answer(id, "resume", { budget_limit: 1_000_000 });
  expect((await stage.product.settled(id)).result.filesChanged).toHaveLength(50);
});

test("a dollar budget does the same", async () => {
  const { id } = await stage.play({ executor: busy(80, 100) }, { ...QUICK, max_cost: 0.1 });

  const stopped = await stage.product.settled(id);
  expect(stopped.error).toMatchObject({ code: "budget_exceeded", message: expect.stringContaining("max_cost") });
  expect(stopped.cost).toBeGreaterThan(0.095);
  expect(stopped.cost).toBeLessThanOrEqual(0.1);

  await stage.product.answer(id, "resume", { max_cost: 5 });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
});

test("no call starts whose input does not fit, and a long reply is capped to fit", async () => {
  const tiny = await stage.play({}, { ...QUICK, budget_limit: 100 });
  expect(await stage.product.settled(tiny.id)).toMatchObject({ tokensUsed: 0, error: { code: "budget_exceeded" } });
  expect(tiny.requests()).toEqual([]);

  const capped = await stage.play({ executor: busy(1, 20_000) }, { ...QUICK, budget_limit: 10_000 });
  const { tokensUsed, error } = await stage.product.settled(capped.id);
  expect([error.code, tokensUsed <= 10_000]).toEqual(["budget_exceeded", true]);
});

test("each agent's first reply is held within its own default limit", async () => {
  const { id, requests } = await stage.play({}, { checks: [] });
  await stage.product.settled(id);
  expect(requests().map(({ maxOutputTokens }) => maxOutputTokens)).toEqual(
    [8000, 50_000, 10_000, 15_000].map((limit) => limit * 0.85),
  );
});

test("an agent is told once to wrap up before its limit, is stopped at it, and gets as much again on resume", async () => {
  const { id, requests } = await stage.play({ executor: busy(30, 80) }, { ...QUICK, agent_limits: { executor: 2000 } });

  expect((await stage.product.settled(id)).error).toMatchObject({
    code: "budget_exceeded",
    message: expect.stringMatching(/executor wrote 1[89]\d\d of the 2000/),
  });
  expect(heardIn(requests().at(-1)).match(/Wrap up now/g)).toHaveLength(1);
  await stage.product.answer(id, "resume");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
});

test("cached tokens count once", async () => {
  const usage = { input: 200, cacheRead: 800, cacheWrite: 0, output: 50 };
  const { id } = await stage.play({ executor: [{ ...submitWork(), usage }] }, { ...QUICK, model: "claude-sonnet-5-6" });
  const { tokensUsed, cost } = await stage.product.settled(id);
  expect(tokensUsed).toBe(1050);
  expect(cost).toBeCloseTo((200 * 2 + 800 * 0.1 + 50 * 10) / 1e6, 10);
});

test.each([
  ["one failing edit", () => calls(edit("sum.js", "not there", "x"))],
  ["two calls in turn", (request) => calls(turnOf(request) % 2 ? call("list", {}) : bash("date +%N"))],
  ["an edit and its undoing", (request) => calls(turnOf(request) % 2 ? edit("sum.js", "a + b", "a - b") : FIX)],
])("%s for ever gets a nudge, then ends as stuck", async (_name, turn) => {
  const { id, requests } = await stage.play({ executor: [turn] }, QUICK);
  expect((await stage.product.settled(id)).error).toMatchObject({ code: "stuck", recoverable: true });
  expect(requests().filter((request) => lastWords(request).includes("You are repeating"))).toHaveLength(1);
});

test("the same command after each of ten real edits is never stopped", async () => {
  const round = (request) =>
    turnOf(request) < 10 ? calls(write("n.txt", `${turnOf(request)}`), bash("echo ok")) : submitWork();
  const { id, requests } = await stage.play({ executor: [round] }, QUICK);
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(heardIn(requests().at(-1))).not.toContain("You are repeating");
});

test.each([
  ["talk", { text: "I think it is done." }, "called no tool", "submit_work"],
  ["nothing", {}, "called no tool", "submit_work"],
  [
    "a write cut off at the limit",
    { ...calls(write("big.txt", "word ".repeat(500))), fault: "max_tokens_in_call" },
    "cut off at the output limit",
    "Write a long file in parts",
  ],
])(
  "replies of %s get a reminder, and the third ends as stuck with nothing written",
  async (_name, reply, reminder, advice) => {
    const { id, requests } = await stage.play({ executor: [reply] }, QUICK);

    expect((await stage.product.settled(id)).error).toMatchObject({
      code: "stuck",
      message: expect.stringContaining(reminder),
    });
    expect(requests().map((request) => lastWords(request).includes(reminder))).toEqual([false, true, true]);
    expect(lastWords(requests()[1])).toContain(advice);
    expect(await (await stage.product.request(`/agent/task/${id}/patch`)).text()).toBe("");
  },
);

test("malformed calls get error results, and the run goes on", async () => {
  const malformed = calls(
    { name: "read", rawArguments: '"sum.js"' },
    { name: "read", rawArguments: "{path: sum.js" },
    call("open", { path: "sum.js" }),
    call("submit_work", { claims: [] }),
    { name: "read", rawArguments: `{"path": ${"[".repeat(10_000)}${"]".repeat(10_000)}}` },
  );
  const { id, requests } = await stage.play({ executor: [malformed, submitWork()] }, QUICK);
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(requests()[1].messages.filter(({ isError }) => isError)).toHaveLength(5);
  expect(heardIn(requests()[1])).toContain("nested over 64 deep");
});

test("broken streams and overloads are retried visibly, and no tool runs from them", async () => {
  const stray = calls(write("stray.txt", "x"));
  const failures = [
    { ...stray, fault: "cut_stream" },
    { ...stray, fault: "error_after_200" },
    { httpError: { status: 429, retryAfter: 2 } },
  ];
  const { id } = await stage.play({ executor: [() => failures.shift() ?? submitWork()] }, QUICK);

  expect(await stage.product.settled(id)).toMatchObject({ status: "complete", result: { filesChanged: [] } });
  const retries = (await stage.product.events(id)).filter(({ type }) => type === "retry").map(({ data }) => data);
  expect(retries).toMatchObject([{ attempt: 1 }, { attempt: 2 }, { attempt: 3, delayMs: 2000 }]);
});

test("a task can be cancelled while it waits to retry", async () => {
  const { id, requests } = await stage.play({ executor: [{ httpError: { status: 429, retryAfter: 200 } }] }, QUICK);
  for await (const { type } of readEvents(await stage.product.request(`/agent/task/${id}/events`))) {
    if (type === "retry") await stage.product.answer(id, "cancel");
  }
  expect([(await stage.product.task(id)).status, requests().length]).toEqual(["cancelled", 1]);
});

test.each([
  ["a spent quota", { httpError: { status: 429, retryAfter: 3 * 86_400 } }],
  ["a refusal", { refusal: true }],
])("%s ends at once in an error that can be resumed", async (_name, failure) => {
  const failures = [failure];
  const { id, requests } = await stage.play({ executor: [() => failures.shift() ?? submitWork()] }, QUICK);

  expect((await stage.product.settled(id)).error).toMatchObject({ code: "provider_error", recoverable: true });
  expect(requests()).toHaveLength(1);
  await stage.product.answer(id, "resume");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
});

test("reasoning that the provider no longer accepts is dropped once, and the run goes on", async () => {
  const stale = {
    httpError: {
      status: 400,
      message: "Invalid `signature` in `thinking` block: it is bound to a different conversation.",
    },
  };
  const { id, requests } = await stage.play(
    {
      executor: [
        { thinking: "A sign is wrong.", ...calls(FIX) },
        ({ raw }) => (raw.includes('"signature"') ? stale : submitWork()),
      ],
    },
    QUICK,
  );
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(requests()).toHaveLength(3);
});

test("an unknown model is named, and the task can be resumed with another", async () => {
  const { id } = await stage.play({}, { ...QUICK, model: "claude-sonet-5-6" });

  expect((await stage.product.settled(id)).error).toMatchObject({
    code: "provider_error",
    message: expect.stringContaining("claude-sonet-5-6"),
  });
  expect(stage.agents.rejections.splice(0)).toMatchObject([{ status: 404 }]);
  await stage.product.answer(id, "resume", { model: "claude-sonnet-5-6" });
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete", cost: expect.any(Number) });
});

test("a command that prints 600 MB leaves bounded output and memory, and a server that answers", async () => {
  const signals = temporaryFolder();
  const pour = (bytes) => `yes 0123456789 | head -c ${bytes}`;
  const flood = bash(
    `echo START; until [ -e ${signals}/go ]; do ${pour(6e6)}; touch ${signals}/on; done; ${pour(6e8)}
    echo runner $(ps -o rss= -p $PPID); echo FAILED at the end; exit 1`,
  );
  const before = residentMegabytes(stage.product.pid());
  const { id, requests } = await stage.play({ executor: [calls(flood), submitWork()] }, QUICK);
  await expect.poll(() => existsSync(`${signals}/on`)).toBe(true);
  expect((await stage.product.request("/health")).status).toBe(200);
  writeFiles(signals, { go: "" });
  await stage.product.settled(id);

  const told = lastWords(requests()[1]);
  expect(told).toMatch(/START[\s\S]*\[\d{9,} bytes cut[\s\S]*FAILED at the end\n\[Exit code 1\]/);
  expect(Number(/runner (\d+)/.exec(told)[1]) / 1024).toBeLessThan(400);
  expect(residentMegabytes(stage.product.pid()) - before).toBeLessThan(400);
  expect(told.length).toBeLessThan(50_000);
  const pieces = (await stage.product.events(id)).filter(({ type }) => type === "terminal").map(({ data }) => data);
  const shown = pieces.map(({ output }) => output).join("");
  expect([shown.startsWith("START"), shown.endsWith("FAILED at the end\n"), shown.length < 2_000_000]).toEqual([
    true,
    true,
    true,
  ]);
  expect(pieces.at(-1).exitCode).toBe(1);
});

test("a subscriber that reads nothing holds up neither the task nor another, and gets every event later", async () => {
  const subscribed = gate();
  // More than the sockets' buffers hold. Each NUL is six bytes of JSON.
  const flood = calls(bash("head -c 2000000 /dev/zero"));
  const { id } = await stage.play({ executor: [{ ...flood, hold: subscribed.opened }, submitWork()] }, QUICK);
  const unread = await stage.product.request(`/agent/task/${id}/events`);
  subscribed.open();

  const framesOf = async (response) => (await response.text()).replace(/^:.*\n\n/gm, "");
  const frames = await framesOf(await stage.product.request(`/agent/task/${id}/events`));
  expect([(await stage.product.task(id)).status, frames.length > 7e6]).toEqual(["complete", true]);
  expect((await framesOf(unread)) === frames).toBe(true);
});

test("one reply full of repeats gets its nudge before the agent counts as stuck", async () => {
  const many = calls(...Array(8).fill(call("list", {})));
  const { id, requests } = await stage.play({ executor: [many, submitWork()] }, QUICK);
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(lastWords(requests()[1])).toContain("You are repeating");
});

test("resuming after three failed proofs gives three more", async () => {
  const { id, requests } = await stage.play({}, { workflow: "quick", checks: ["false"] });
  expect((await stage.product.settled(id)).error.code).toBe("proof_failed");
  await stage.product.answer(id, "resume");
  expect([(await stage.product.settled(id)).error.code, requests().length]).toEqual(["proof_failed", 6]);
});
