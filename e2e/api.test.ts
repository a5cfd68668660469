import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { calls, submitPlan, submitWork, write } from "./support/agents.ts";
import { readEvents } from "./support/client.ts";
import { TOKEN } from "./support/product.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX_WITH_TEST, SUM } from "./support/sum.ts";

const stage = useStage();
const QUICK = { workflow: "quick", checks: [] };
const NO_TASK = "00000000-0000-4000-8000-000000000000";
const ANSWERS = ["approve", "reject", "message", "cancel", "resume"];
const TASK_ROUTES = [
  ["GET", `/agent/status/${NO_TASK}`],
  ["GET", `/agent/task/${NO_TASK}/events`],
  ["GET", `/agent/task/${NO_TASK}/patch`],
  ...ANSWERS.map((verb) => ["POST", `/agent/task/${NO_TASK}/${verb}`]),
];

async function refusal(pending) {
  const response = await pending;
  return { status: response.status, ...(await response.json()).error };
}

const taskCount = async () => (await (await stage.product.request("/agent/tasks?limit=200")).json()).tasks.length;

test("health needs no token", async () => {
  expect(await (await fetch(`${stage.product.url}/api/health`)).json()).toMatchObject({ status: "ok" });
});

test.each([...TASK_ROUTES, ["POST", "/agent/task"], ["GET", "/agent/tasks"], ["GET", "/trpc/overview"]])(
  "%s %s needs the right token",
  async (method, path) => {
    for (const headers of [{}, { authorization: "Bearer wrong" }, { authorization: `Basic ${TOKEN}` }]) {
      expect(await refusal(fetch(`${stage.product.url}/api${path}`, { method, headers }))).toMatchObject({
        status: 401,
        code: "unauthorized",
      });
    }
  },
);

test.each([...TASK_ROUTES, ["GET", "/agent/status/%00"], ["GET", "/nothing"]])("%s %s is 404", async (method, path) => {
  const body = method === "POST" ? { text: "Hello." } : undefined;
  expect(await refusal(stage.product.request(path, body))).toMatchObject({ status: 404, code: "not_found" });
});

test("a browser's cookie works from Proofloop's pages, and not from another port of the same host", async () => {
  const { url } = stage.product;
  const login = await fetch(`${url}/api/login`, { method: "POST", body: JSON.stringify({ token: TOKEN }) });
  const [setCookie] = login.headers.getSetCookie();
  expect(setCookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect(setCookie).not.toContain(TOKEN);

  const statusFrom = async (headers) =>
    (await fetch(`${url}/api/agent/tasks`, { headers: { cookie: setCookie.split(";")[0], ...headers } })).status;
  expect(await statusFrom({ origin: url })).toBe(200);
  expect(await statusFrom({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await statusFrom({ "sec-fetch-site": "same-site" })).toBe(403);
});

test.each([
  ["no task", {}, /task/],
  ["a blank task", { task: " \n" }, /task: must not be blank/],
  ["text that is not JSON", "{task: 'x'}", /not valid JSON/],
  ["an array", "[]", /expected object/],
  ["a wrong mode", { task: "x", mode: "go" }, /mode.*"plan".*"execute"/],
  ["a negative budget", { task: "x", budget_limit: -1 }, /budget_limit/],
  ["a relative path", { task: "x", repo: "./project" }, /relative path.*absolute path/],
  ["a folder that is not there", { task: "x", repo: "/no/such/folder" }, /\/no\/such\/folder/],
  ["a URL with a password", { task: "x", repo: "https://me:hunter2@example.invalid/a.git" }, /credential helper/],
  ["a model with no provider", { task: "x", model: "gpt" }, /provider\/model/],
  ["an unknown workflow", { task: "x", workflow: "slow" }, /"slow".*quick, skill, swarm, task/],
  ["a limit for an unknown agent", { task: "x", agent_limits: { tester: 5000 } }, /"tester".*executor/],
  ["a limit in dollars on a model with no price", { task: "x", model: "local/m", max_cost: 1 }, /budget_limit/],
])("a body with %s is refused with the cause, and starts nothing", async (_name, body, cause) => {
  const before = await taskCount();
  const error = await refusal(stage.product.request("/agent/task", body));
  expect(error).toMatchObject({ status: 400, code: "invalid_input", message: expect.stringMatching(cause) });
  expect(error.message).not.toContain("hunter2");
  expect(await taskCount()).toBe(before);
});

test("a folder that is no repository and a missing branch are named, with the fix", async () => {
  const folder = temporaryFolder();
  expect(await refusal(stage.product.request("/agent/task", { task: "x", repo: folder }))).toMatchObject({
    status: 400,
    message: expect.stringMatching(/not a git repository.*git init/),
  });
  const body = { task: "x", repo: temporaryRepository(SUM), branch: "mian" };
  expect(await refusal(stage.product.request("/agent/task", body))).toMatchObject({
    status: 400,
    message: expect.stringMatching(/"mian".*main/),
  });
});

test("a body over the limit is 413", async () => {
  const response = stage.product.request("/agent/task", { task: "x".repeat(1024 * 1024) });
  expect(await refusal(response)).toMatchObject({ status: 413, code: "too_large" });
});

test("a body with a BOM, nulls and unknown fields works like a clean one", async () => {
  const { task } = stage.agents.cast({});
  const body = `\uFEFF${JSON.stringify({ task, repo: null, branch: null, colour: "blue", ...QUICK })}\r\n`;
  const response = await stage.product.request("/agent/task", body, { accept: "application/json" });
  expect(response.status).toBe(202);
  expect(await stage.product.settled((await response.json()).id)).toMatchObject({ status: "complete" });
});

test("NUL and a lone surrogate in a task's text neither break the log nor the model call", async () => {
  const { task } = stage.agents.cast({}, 'Odd \0 text \ud800 \'); DROP TABLE "Run"; --');
  const id = await stage.product.start({ task, ...QUICK });
  expect(await stage.product.settled(id)).toMatchObject({
    status: "complete",
    title: expect.stringContaining('DROP TABLE "Run"'),
  });
});

test("requests with one Idempotency-Key start one task, even when they come together", async () => {
  const body = { task: stage.agents.cast({}).task, ...QUICK };
  const headers = { accept: "application/json", "idempotency-key": "once" };
  const before = await taskCount();
  const responses = await Promise.all([1, 2, 3].map(() => stage.product.request("/agent/task", body, headers)));
  expect(new Set(responses.map(({ headers }) => headers.get("x-task-id"))).size).toBe(1);
  expect(await taskCount()).toBe(before + 1);
});

test("hanging up does not cancel a task", async () => {
  const planning = gate();
  const { task } = stage.agents.cast({ planner: [{ ...submitPlan(), hold: planning.opened }] });
  const response = await stage.product.request("/agent/task", { task });
  await response.body.cancel();
  planning.open();
  expect(await stage.product.settled(response.headers.get("x-task-id"))).toMatchObject({ status: "awaiting_approval" });
});

test("events are the same live and on replay, and go on from any Last-Event-ID", async () => {
  const { id } = await stage.play({ executor: [FIX_WITH_TEST, submitWork()] }, { mode: "plan" });
  const live = [];
  for await (const event of readEvents(await stage.product.request(`/agent/task/${id}/events`))) {
    live.push(event);
    if (event.data.status === "awaiting_approval") await stage.product.answer(id, "approve");
  }

  const ids = live.map((event) => event.id);
  expect(ids).toEqual([...new Set(ids)].sort((a, b) => a - b));
  expect(live.at(-1).type).toBe("complete");
  expect(await stage.product.events(id)).toEqual(live);
  for (const place of [0, 5, ids.length - 1]) {
    expect(await stage.product.events(id, ids[place])).toEqual(live.slice(place + 1));
  }
});

test("the list is newest first, and its cursor misses and repeats nothing", async () => {
  const started = [];
  for (const _ of [1, 2, 3]) started.push(await stage.product.start({ task: stage.agents.cast({}).task, ...QUICK }));
  const listed = [];
  for (let query = "limit=2"; query; ) {
    const { tasks, nextCursor } = await (await stage.product.request(`/agent/tasks?${query}`)).json();
    listed.push(...tasks.map(({ id }) => id));
    query = nextCursor && `limit=2&cursor=${nextCursor}`;
  }
  expect(listed.slice(0, 3)).toEqual(started.reverse());
  expect([listed.length, new Set(listed).size]).toEqual([await taskCount(), await taskCount()]);
  expect(await refusal(stage.product.request("/agent/tasks?cursor=abc"))).toMatchObject({ status: 400 });
});

test("a task with no repository has no branch, and its patch holds the work", async () => {
  const { task } = stage.agents.cast({ executor: [calls(write("hello.txt", "Hello.\n")), submitWork()] });
  const id = await stage.product.start({ task, workflow: "quick" });
  expect(await stage.product.settled(id)).toMatchObject({ proof: { verdict: "unchecked" }, result: { branch: null } });

  const patch = join(temporaryFolder(), "patch");
  writeFileSync(patch, await (await stage.product.request(`/agent/task/${id}/patch`)).text());
  const repo = temporaryRepository({});
  git(repo, "apply", "--index", patch);
  expect(git(repo, "show", ":hello.txt")).toBe("Hello.");
});

test("a workflow and an agent in the data folder run with no restart, and a running task keeps its own", async () => {
  const prompts = join(stage.product.home, "prompts");
  const agent = (words) =>
    `---\ntools: [write]\nsubmit: submit_work\noutput_tokens: 2000\n---\n${words}\n<!-- brief -->\n{{ task }}\n`;
  writeFiles(prompts, {
    "agents/scribe.md": agent("Write plainly."),
    "workflows/notes.yaml": `start: confirm
on_message: write
steps:
  confirm: { ask: plan, label: Confirming, progress: 0, next: write }
  write: { agent: scribe, label: Writing, status: executing, progress: 50, next: end }
`,
  });
  const { id, requests } = await stage.play({}, { workflow: "notes" });
  await stage.product.settled(id);
  writeFiles(prompts, { "agents/scribe.md": agent("Write in verse.") });

  await stage.product.answer(id, "approve");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(requests()).toMatchObject([{ system: "Write plainly.", toolNames: ["write", "submit_work"] }]);
});
