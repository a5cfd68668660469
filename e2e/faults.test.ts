import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, submitWork } from "./support/agents.ts";
import { readEvents } from "./support/client.ts";
import { startReceiver } from "./support/receiver.ts";
import { testTeam } from "./support/team.ts";

/** `npm run test:faults` runs 200. */
const TASKS = Number(process.env.PROOFLOOP_TEST_TASKS ?? 30);
const WORKERS = 3;
const LEASE_SECONDS = 4;
const ROUND_MS = 5000 + TASKS * 150;
const PATIENCE = { timeout: 120_000 + TASKS * 3000, interval: 200 };

/** Applied twice, the command would leave a second line behind. */
const executorOf =
  (number) =>
  ({ messages }) =>
    messages.some(({ role, name, isError }) => role === "tool" && name === "bash" && !isError)
      ? submitWork()
      : calls(bash(`sleep 0.5; echo ${number} >> numbers.txt`));

/** Follows a task as a client would: after any break, again from the last event that it has. */
async function subscribe(product, id, signal) {
  const heard = [];
  while (!["complete", "error"].includes(heard.at(-1)?.type) && !signal.aborted) {
    try {
      const response = await product.request(`/agent/task/${id}/events`, undefined, {
        "last-event-id": String(heard.at(-1)?.id ?? 0),
      });
      if (response.ok) for await (const event of readEvents(response)) heard.push(event);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
    }
    await setTimeout(500);
  }
  return heard;
}

test(`${TASKS} tasks on ${WORKERS} workers each end once, whatever fails meanwhile`, {
  timeout: 2 * PATIENCE.timeout,
}, async (context) => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const team = await testTeam(context, ({ variables }) => ({
    ...variables,
    ...receiver.variables,
    PROOFLOOP_LEASE_SECONDS: `${LEASE_SECONDS}`,
    PROOFLOOP_REQUESTS_PER_MINUTE: "1000000",
  }));
  const { agents, product, postgres } = team;
  const addWorker = () => team.addWorker({ PROOFLOOP_CONCURRENCY: "4" });
  const workers = await Promise.all(Array.from({ length: WORKERS }, addWorker));
  const repo = temporaryRepository({ "numbers.txt": "" });

  // Replies wait for their round, so that every fault meets tasks at work however quick the machine is.
  let round = 0;
  const faults = {
    async "a worker is killed"() {
      const place = randomInt(WORKERS);
      await workers[place].kill("SIGKILL");
      workers[place] = await addWorker();
    },
    async "a worker is frozen past its lease"() {
      const { pid } = workers[randomInt(WORKERS)];
      process.kill(pid, "SIGSTOP");
      await setTimeout(2 * LEASE_SECONDS * 1000).finally(() => process.kill(pid, "SIGCONT"));
    },
    async "Redis is emptied"() {
      const client = new Redis(team.redis.url);
      await client.flushall().finally(() => client.disconnect());
    },
    "Postgres restarts": () =>
      postgres
        .kill()
        .then(() => setTimeout(1000))
        .then(postgres.revive),
    "the web server restarts": () => product.kill("SIGKILL").then(() => product.revive()),
    "Redis restarts": () =>
      team.redis
        .kill()
        .then(() => setTimeout(1000))
        .then(team.redis.revive),
  };
  const order = [...Object.values(faults), faults["a worker is killed"]];
  const roundOf = (number) => Math.floor((number * order.length) / TASKS);
  const tasks = Array.from({ length: TASKS }, (_, number) => {
    async function executor(request) {
      while (round <= roundOf(number) && !context.signal.aborted) await setTimeout(100);
      return executorOf(number)(request);
    }
    return {
      task: agents.cast({ executor: [executor] }).task,
      repo,
      workflow: "quick",
      checks: [`grep -qx ${number} numbers.txt`],
    };
  });
  const { id, taskIds } = await product.call("POST /batches", { tasks, callbackUrl: receiver.url });
  const subscriptions = Promise.all(taskIds.map((taskId) => subscribe(product, taskId, context.signal)));
  const batch = () => product.call(`GET /batches/${id}`);
  const ended = async () => (await batch()).tasks.filter(({ result, error }) => result || error).length;

  for (const fault of order) {
    const earlier = tasks.filter((_, number) => roundOf(number) < round).length;
    // Only for a while: tasks that wait for a later round may have taken the places of those that a fault let go.
    const deadline = Date.now() + ROUND_MS;
    while ((await ended()) < earlier - 4 && Date.now() < deadline) await setTimeout(PATIENCE.interval);
    round++;
    await setTimeout(randomInt(200, 1500));
    await fault();
  }
  await expect.poll(async () => (await batch()).done, PATIENCE).toBe(true);

  const ends = (await batch()).tasks.map(({ status, error, proof, result }) => ({
    status,
    error,
    verdict: proof?.verdict,
    text: result && git(repo, "show", `${result.branch}:numbers.txt`),
  }));
  expect(ends).toEqual(tasks.map((_, number) => ({ status: "complete", verdict: "proven", text: `${number}` })));
  expect(git(repo, "rev-list", "--count", "--branches")).toBe(`${TASKS + 1}`);
  for (const [place, heard] of (await subscriptions).entries()) {
    expect(heard).toEqual(await product.events(taskIds[place]));
    expect(heard.filter(({ type }) => type === "complete")).toHaveLength(1);
  }
  const reported = () =>
    receiver
      .received()
      .flatMap(({ taskId }) => taskId ?? [])
      .sort();
  await expect.poll(reported, PATIENCE).toEqual(taskIds.toSorted());
  expect(team.output().match(/A task was taken/g).length, "no fault met a task").toBeGreaterThan(TASKS);
  expect(
    team
      .output()
      .split("\n")
      .filter((line) => line.includes('"fault"')),
  ).toEqual([]);
  expect(agents.rejections).toEqual([]);
});
