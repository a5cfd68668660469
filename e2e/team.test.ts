import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, temporaryFolder, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { freePort, postgresTool } from "@proofloop/engine/testing/services.ts";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, heardIn, KEY, submitWork } from "./support/agents.ts";
import { filesHolding } from "./support/files.ts";
import { CHECKS, FIX_WITH_TEST, FIXED_SUM, SUM } from "./support/sum.ts";
import { SECRET, testTeam } from "./support/team.ts";

const QUICK = { workflow: "quick", checks: [] };
const withoutKey = ({ url }) => ({ PROOFLOOP_ANTHROPIC_URL: url });

test("a task that one server takes is done by a worker, answered at another server, and counted", async (context) => {
  const team = await testTeam(context);
  const metricsPort = await freePort();
  const [other] = await Promise.all([team.addServer(), team.addWorker({ PROOFLOOP_METRICS_PORT: `${metricsPort}` })]);
  const repo = temporaryRepository(SUM);
  const { task } = team.agents.cast({ executor: [FIX_WITH_TEST, submitWork()] });
  const id = await team.product.start({ task, repo, checks: CHECKS });
  const live = [team.product.events(id), other.events(id)];

  expect(await other.settled(id)).toMatchObject({ status: "awaiting_approval" });
  await other.answer(id, "approve");
  const { proof, result } = await team.product.settled(id);
  expect([proof.verdict, `${git(repo, "show", `${result.branch}:sum.js`)}\n`]).toEqual(["proven", FIXED_SUM]);
  expect(await Promise.all(live)).toEqual(Array(2).fill(await other.events(id)));

  const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  expect(metrics).toMatch(
    /proofloop_task_endings_total\{ending="complete"\} 1\n.*proofloop_tasks\{status="complete"\} 1\n/s,
  );
  expect(team.output()).not.toContain('"fault"');
});

test("a server that runs no task shows its workers' sandbox, or that none has reported", async (context) => {
  const { product, addWorker } = await testTeam(context);
  const sandbox = async () => (await (await product.request("/trpc/overview")).json()).result.data.sandbox;
  expect(await sandbox()).toMatchObject({ kind: null, noWorker: true });

  const withoutAny = { PATH: temporaryFolder(), DOCKER_HOST: `unix://${temporaryFolder()}/absent.sock` };
  const worker = await addWorker({ PROOFLOOP_SANDBOX: "auto", ...withoutAny });
  await expect
    .poll(sandbox, { timeout: 30_000 })
    .toMatchObject({ kind: null, noWorker: false, obstacles: [{ kind: "docker" }, { kind: "bubblewrap" }] });
  await product.request("/trpc/consentToNoSandbox", true, { "content-type": "application/json" });
  expect(await sandbox()).toMatchObject({ kind: "none" });

  await worker.kill("SIGTERM");
  expect(await sandbox()).toMatchObject({ kind: null, noWorker: true });
});

test("a worker that is told to stop finishes its command, and another goes on from there", async (context) => {
  const team = await testTeam(context);
  const first = await team.addWorker();
  const signals = temporaryFolder();
  const slow = bash(
    `touch ${signals}/started; until [ -e ${signals}/go ]; do sleep 0.05; done; echo finished | tee done.txt`,
  );
  const { task, requests } = team.agents.cast({ executor: [calls(slow), submitWork()] });
  const id = await team.product.start({ task, ...QUICK });
  await expect.poll(() => existsSync(join(signals, "started"))).toBe(true);

  const stopped = first.kill("SIGTERM");
  await expect.poll(first.output).toContain("draining");
  writeFiles(signals, { go: "" });
  expect([await stopped, requests().length]).toEqual([0, 1]);

  await team.addWorker();
  expect((await team.product.settled(id)).result.filesChanged).toMatchObject([{ path: "done.txt" }]);
  expect(heardIn(requests()[1])).toContain("finished");
  expect(
    team
      .output()
      .trim()
      .split("\n")
      .filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line)),
  ).toContainEqual(expect.objectContaining({ level: "info", msg: "A task ended", task: id, ending: "complete" }));
});

test("keys reach the workers, and are in the clear nowhere in Postgres, Redis, the logs or the data folder", async (context) => {
  const team = await testTeam(context, withoutKey);
  const { agents, product } = team;
  const redis = new Redis(team.redis.url);
  const monitor = await redis.monitor();
  onTestFinished(() => [redis, monitor].forEach((client) => void client.disconnect()));
  let traffic = "";
  monitor.on("monitor", (_time, words) => {
    traffic += words.join(" ");
  });
  const [other] = await Promise.all([team.addServer(), team.addWorker()]);

  const own = await product.start({ task: agents.cast({}, `Use ${KEY}`).task, anthropic_key: KEY, checks: [] });
  await product.settled(own);
  await other.answer(own, "message", { text: `The key is ${KEY}.` });
  await product.settled(own);
  await other.answer(own, "approve");
  expect(await product.settled(own)).toMatchObject({ status: "complete" });

  const keyless = await product.start({ task: agents.cast({}).task, ...QUICK });
  expect(await product.settled(keyless)).toMatchObject({ waiting: { kind: "key" } });
  expect(await other.call("POST /keys", { provider: "anthropic", key: KEY })).toMatchObject({
    keyEnding: KEY.slice(-4),
  });
  await other.answer(keyless, "resume");
  expect(await product.settled(keyless)).toMatchObject({ status: "complete" });

  const dump = String(postgresTool("pg_dump", team.postgres.url));
  expect([dump, traffic]).toEqual([
    expect.stringContaining("The key is [key removed]"),
    expect.stringContaining("sealed"),
  ]);
  const everything = [dump, traffic, team.output()].join("\n");
  for (const secret of [KEY, SECRET]) {
    expect(filesHolding(product.home, secret)).toEqual([]);
    for (const form of ["utf8", "hex", "base64url"])
      expect(everything).not.toContain(Buffer.from(secret).toString(form));
  }
});

test("a task's key lives while any process that holds it does, and a new one replaces a wrong one everywhere", async (context) => {
  const team = await testTeam(context, withoutKey);
  const { agents, product } = team;
  const worker = await team.addWorker();
  const start = (anthropic_key) => product.start({ task: agents.cast({}).task, anthropic_key, checks: [] });
  const [kept, lost] = [await start(KEY), await start(`${KEY}-wrong`)];
  expect(await product.settled(lost)).toMatchObject({ error: { code: "provider_error" } });
  await product.answer(lost, "resume", { anthropic_key: KEY });
  for (const id of [kept, lost]) expect(await product.settled(id)).toMatchObject({ status: "awaiting_approval" });

  await product.kill("SIGKILL");
  await product.revive();
  await product.answer(kept, "approve");
  expect(await product.settled(kept)).toMatchObject({ status: "complete" });

  // The approval has brought the key back to the server.
  await Promise.all([worker.kill("SIGKILL"), product.kill("SIGKILL")]);
  await Promise.all([team.addWorker(), product.revive()]);
  await product.answer(lost, "approve");
  expect(await product.settled(lost)).toMatchObject({ waiting: { kind: "key" } });
});

test("the secret can be rotated, after which the old one is not needed", async (context) => {
  const { product } = await testTeam(context, withoutKey);
  await product.call("POST /keys", { provider: "anthropic", key: KEY });
  async function keysUnder(variables) {
    await product.kill("SIGTERM");
    await product.revive({ PROOFLOOP_SECRET: `${SECRET} and newer`, ...variables });
    return (await product.call("GET /keys")).keys;
  }
  expect(await keysUnder({ PROOFLOOP_SECRET: "n".repeat(32) })).toEqual([]);
  expect(await keysUnder({ PROOFLOOP_OLD_SECRETS: SECRET })).toMatchObject([{ source: "saved" }]);
  expect(await keysUnder({ PROOFLOOP_OLD_SECRETS: undefined })).toMatchObject([{ source: "saved" }]);
});

test("while Postgres is away the server says so, and it comes back by itself", async (context) => {
  const { product, postgres } = await testTeam(context);
  await postgres.kill();
  for (const line of ["GET /health", "GET /agent/tasks"]) {
    expect(await product.call(line)).toMatchObject({
      httpStatus: 503,
      error: { message: expect.stringContaining("database") },
    });
  }
  await postgres.revive();
  expect(await product.call("GET /health")).toMatchObject({ httpStatus: 200 });
});
