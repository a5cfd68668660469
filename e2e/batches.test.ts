import { tmpdir } from "node:os";
import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { afterAll, beforeEach, expect, test } from "vitest";
import { calls, KEY, submitWork, write } from "./support/agents.ts";
import { createClient } from "./support/client.ts";
import { startReceiver } from "./support/receiver.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX_WITH_TEST, SUM } from "./support/sum.ts";
import { ISSUER, issueJwt } from "./support/users.ts";

const receiver = await startReceiver();
const stage = useStage(({ variables }) => ({
  ...variables,
  ...receiver.variables,
  ...ISSUER,
  PROOFLOOP_CONCURRENCY: "4",
  PROOFLOOP_REPO_ROOTS: tmpdir(),
}));
beforeEach(() => void Object.assign(receiver, { attempts: [], status: 200 }));
afterAll(receiver.close);

const quickTask = (executor, body) => ({
  task: stage.agents.cast({ executor }).task,
  workflow: "quick",
  checks: [],
  ...body,
});
const writing = (path) => [calls(write(path, path)), submitWork()];
const statusesOf = ({ tasks }) => tasks.map(({ status }) => status);

async function startBatch(body) {
  const batch = await stage.product.call("POST /batches", body);
  expect(batch).toMatchObject({ httpStatus: 202 });
  return batch;
}

async function whenDone({ id }) {
  await expect.poll(async () => (await stage.product.call(`GET /batches/${id}`)).done).toBe(true);
  return stage.product.call(`GET /batches/${id}`);
}

test("tasks build on earlier ones, a failure holds back what follows it, and a retry finishes all", async () => {
  const repo = temporaryRepository({ "base.txt": "" });
  const failures = [{ httpError: { status: 401 } }];
  const batch = await startBatch({
    callbackUrl: receiver.url,
    tasks: [
      quickTask(writing("a.txt"), { repo, ref: "a" }),
      quickTask([submitWork()], { after: "a", ref: "nothing" }),
      quickTask([() => failures.shift() ?? calls(write("b.txt", "b")), submitWork()], { after: 1, ref: "b" }),
      quickTask(writing("c.txt"), { after: "b" }),
    ],
  });
  const stopped = await whenDone(batch);
  expect(stopped.tasks.map(({ error }) => error?.code)).toEqual([
    undefined,
    undefined,
    "provider_error",
    "dependency_failed",
  ]);
  expect(stopped).toMatchObject({ counts: { complete: 2, error: 2 }, cost: expect.any(Number) });
  const doneLetters = () => receiver.received().filter(({ status }) => status === "done");
  await expect.poll(doneLetters).toMatchObject([{ batchId: batch.id, counts: { error: 2 } }]);

  expect(await stage.product.call(`POST /batches/${batch.id}/retry`)).toMatchObject({ done: false });
  const { tasks } = await whenDone(batch);
  expect(tasks.map(({ id }) => id)).toEqual(batch.taskIds);
  expect(git(repo, "ls-tree", "--name-only", tasks[3].result.branch)).toBe("a.txt\nb.txt\nbase.txt\nc.txt");
  await expect
    .poll(() => receiver.received().filter(({ jobId }) => jobId === "b"))
    .toMatchObject([
      { status: "error", taskId: tasks[2].id },
      { status: "complete", result: tasks[2].result },
    ]);
  await expect.poll(doneLetters).toMatchObject([{}, { counts: { complete: 4 } }]);
});

test("a batch keeps to its limit, leaves a place for a person, and can be cancelled whole", async () => {
  const never = [{ ...submitWork(), hold: gate().opened }];
  const busy = async ({ id }) =>
    statusesOf(await stage.product.call(`GET /batches/${id}`)).filter((status) => status === "executing").length;
  const limited = await startBatch({ concurrency: 2, tasks: Array.from({ length: 5 }, () => quickTask(never)) });
  await expect.poll(() => busy(limited)).toBe(2);
  const greedy = await startBatch({ tasks: Array.from({ length: 5 }, () => quickTask(never)) });
  await expect.poll(() => busy(greedy)).toBe(1);

  expect(await stage.product.settled(await stage.product.start(quickTask([submitWork()])))).toMatchObject({
    status: "complete",
  });
  expect([await busy(limited), await busy(greedy)]).toEqual([2, 1]);
  for (const { id } of [greedy, limited]) {
    expect(await stage.product.call(`POST /batches/${id}/cancel`)).toMatchObject({
      done: true,
      counts: { cancelled: 5 },
    });
  }
});

test("a batch is done when what remains waits for a person, and a repeat of its key starts nothing", async () => {
  const body = {
    tasks: [
      quickTask(writing("a.txt"), { repo: temporaryRepository({}), review: true }),
      quickTask([submitWork()], { after: 0 }),
    ],
  };
  const post = async () => (await stage.product.request("/batches", body, { "idempotency-key": "nightly" })).json();
  const [batch, repeat] = await Promise.all([post(), post()]);
  expect(repeat).toEqual(batch);
  expect(statusesOf(await whenDone(batch))).toEqual(["awaiting_review", "queued"]);
  await stage.product.answer(batch.taskIds[0], "approve");
  expect(statusesOf(await whenDone(batch))).toEqual(["complete", "complete"]);
});

test.each([
  ["no task", { tasks: [] }, /tasks/],
  ["a password in its callback", { tasks: [{ task: "x" }], callbackUrl: "https://a:b@example.invalid" }, /password/],
  ["a NUL in its callback", { tasks: [{ task: "x" }], callbackUrl: `${receiver.url}\0x` }, /control character/],
  ["a key that is one of the log's words", { tasks: [{ task: "x", api_key: "proof_failed" }] }, /ordinary word/],
  ["a bad second task", { tasks: [{ task: "x" }, { task: "x", repo: "/no/such" }] }, /tasks\.1: .*\/no\/such/],
  ["an after that leads on", { tasks: [{ task: "x", after: 1 }, { task: "x" }] }, /tasks\.0: .*no earlier task/],
  ["a ref twice", { tasks: Array(2).fill({ task: "x", ref: "a" }) }, /tasks\.1: ref "a"/],
  ["a private callback", { tasks: [{ task: "x" }], callbackUrl: "http://localhost:1/" }, /PROOFLOOP_TRUSTED_HOSTS/],
])("a batch with %s is refused with the cause, and starts nothing", async (_name, body, cause) => {
  const newest = () => stage.product.call("GET /agent/tasks?limit=1").then(({ tasks }) => tasks[0]?.id);
  const before = await newest();
  expect(await stage.product.call("POST /batches", body)).toMatchObject({
    httpStatus: 400,
    error: { message: expect.stringMatching(cause) },
  });
  expect(await newest()).toBe(before);
});

test("a batch of too many tasks is 413", async () => {
  const tasks = Array(1001).fill({ task: "x" });
  expect(await stage.product.call("POST /batches", { tasks })).toMatchObject({ httpStatus: 413 });
});

test("results come in brief, as JSONL and as CSV in which no text is a formula, and a task can be deleted", async () => {
  const { task } = stage.agents.cast({}, `=1+1,"é" ${KEY}`);
  const batch = await startBatch({ tasks: [{ task, ref: "@first", workflow: "quick" }, quickTask([submitWork()])] });
  expect((await whenDone(batch)).title).toBe('=1+1,"é" [key removed]');
  const [{ id, name, title, tokensUsed, cost, proof }] = (await stage.product.call(`GET /batches/${batch.id}`)).tasks;
  expect(proof.findings).toHaveLength(1);
  expect((await stage.product.call(`GET /batches/${batch.id}?tasks=brief`)).tasks[0]).toEqual({
    ...{ id, name, title, tokensUsed, cost, ref: "@first", status: "complete" },
    ...{ proof: { verdict: "unchecked" }, result: { branch: null } },
  });
  const exported = async (format) =>
    (await stage.product.request(`/batches/${batch.id}/results?format=${format}`)).text();
  expect(await exported("csv")).toMatch(
    /^id,ref,name,title,.*\r\n[\w-]+,'@first,[\w-]+,"'=1\+1,""é"" \[key removed\]",/,
  );

  expect(await stage.product.call(`DELETE /agent/task/${batch.taskIds[0]}`)).toMatchObject({ httpStatus: 200 });
  expect(await stage.product.call(`GET /agent/status/${batch.taskIds[0]}`)).toMatchObject({ httpStatus: 404 });
  expect(JSON.parse(await exported("jsonl"))).toMatchObject({
    id: batch.taskIds[1],
    status: "complete",
    verdict: "unchecked",
  });
});

const postJob = (job) => createClient(stage.product.url, "").call("POST /dream-build", job);
const jobOf = async (claims, fields) => ({
  jobId: "job-1",
  repo: "/no/such",
  specMarkdown: "# Nothing",
  callbackUrl: receiver.url,
  authToken: await issueJwt({ sub: "tenant", ...claims }),
  ...fields,
});

test("a queued build reports every event once and in order, through a receiver's outage and a restart", async () => {
  receiver.status = 503;
  const { task } = stage.agents.cast({ executor: [FIX_WITH_TEST, submitWork()] });
  const job = await jobOf(
    { dreamTrustLevel: "builder" },
    { repo: temporaryRepository(SUM), baseBranch: "main", specMarkdown: task },
  );
  const { id, httpStatus } = await postJob(job);
  expect([httpStatus, (await postJob(job)).id]).toEqual([202, id]);
  await expect.poll(() => receiver.attempts.length).toBeGreaterThan(0);
  await stage.product.kill("SIGKILL");
  await stage.product.revive();
  receiver.status = 200;

  await expect.poll(() => receiver.received().at(-1)?.status, { timeout: 90_000 }).toBe("complete");
  const events = await createClient(stage.product.url, job.authToken).events(id);
  expect(receiver.received().flatMap((body) => body.events ?? [])).toEqual(events);
  expect(receiver.received().at(-1)).toMatchObject({ jobId: "job-1", result: events.at(-1).data });
  expect(receiver.attempts.find(({ status }) => status === 200).id).toBe(receiver.attempts[0].id);
  expect(await stage.product.call(`GET /agent/status/${id}`)).toMatchObject({ httpStatus: 404 });
});

test("a bad JWT is 401 with no callback, and too little trust is 403 with one", async () => {
  const now = Math.floor(Date.now() / 1000);
  const builder = { dreamTrustLevel: "builder" };
  const good = await issueJwt({ sub: "tenant", ...builder });
  const bad = [
    await jobOf({ ...builder, iat: now - 200, exp: now - 1 }),
    await jobOf({ ...builder, exp: now + 3600 }),
    await jobOf({ ...builder, iat: now + 3600, exp: now + 3700 }),
    await jobOf({ ...builder, iat: undefined }),
    await jobOf({ ...builder, sub: undefined }),
    await jobOf({}, { authToken: good.replace(/[^.]+$/, "AAAA") }),
    await jobOf({}, { authToken: `${btoa('{"alg":"none"}')}.${good.split(".")[1]}.` }),
    await jobOf({}, { authToken: undefined }),
  ];
  for (const job of bad) expect(await postJob(job)).toMatchObject({ httpStatus: 401 });

  const levels = ["observer", "planner", "emperor", undefined];
  for (const dreamTrustLevel of levels) {
    expect(await postJob(await jobOf({ dreamTrustLevel }, { jobId: `as ${dreamTrustLevel}` }))).toMatchObject({
      httpStatus: 403,
    });
  }
  await expect
    .poll(() =>
      receiver
        .received()
        .map(({ jobId, status }) => `${jobId} ${status}`)
        .sort(),
    )
    .toEqual(levels.map((level) => `as ${level} rejected`).sort());
});

test("a callback whose receiver is gone for good is not sent again", async () => {
  receiver.status = 410;
  await postJob(await jobOf({}, { jobId: "unwanted" }));
  await expect.poll(() => stage.product.output()).toContain("A callback was dropped");
  expect(receiver.attempts).toMatchObject([{ body: { jobId: "unwanted" } }]);
});
