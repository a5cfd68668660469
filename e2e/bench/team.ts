import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { commitFiles, git } from "@proofloop/engine/testing/folders.ts";
import { postgresTool } from "@proofloop/engine/testing/services.ts";
import { Redis } from "ioredis";
import { bash, calls, submitWork, turnOf } from "../support/agents.ts";
import { descendantsOf, residentMegabytes } from "../support/processes.ts";
import { SUM } from "../support/sum.ts";
import { startTeam } from "../support/team.ts";
import { report } from "./report.ts";
import { median } from "./stopwatch.ts";

const AT_ONCE = 50;
const WORKERS = Math.min(availableParallelism(), 4);
const TURNS = 30;
const TURN_MS = 1000;
const WAITING = 1000;
const PAGE_LOADS = 100;

const { DOCKER_HOST, PROOFLOOP_SANDBOX = "auto", PROOFLOOP_SANDBOX_IMAGE } = process.env;
const team = await startTeam(({ variables }) => ({
  ...variables,
  DOCKER_HOST,
  PROOFLOOP_SANDBOX,
  PROOFLOOP_SANDBOX_IMAGE,
  PROOFLOOP_REQUESTS_PER_MINUTE: "1000000",
}));
const { agents, product, postgres } = team;
const repo = mkdtempSync(join(tmpdir(), "proofloop-bench-"));
const sql = (statement: string): string => String(postgresTool("psql", postgres.url, "-Atc", statement)).trim();

const storedBytes = (): number =>
  Number(sql(`SELECT pg_total_relation_size('"Event"') + pg_total_relation_size('"Blob"')`));

/** Gives the seconds until all have completed. The check is `true`, so the goal allows no time for it. */
async function runAtOnce(count: number, turns = TURNS): Promise<number> {
  const { task } = agents.cast({
    executor: [
      (request) => {
        // The stand-in keeps every request, which would slow this process down.
        agents.requests.length = 0;
        const turn = turnOf(request);
        return setTimeout(TURN_MS, turn + 1 < turns ? calls(bash(`echo '// ${turn}' >> sum.js`)) : submitWork());
      },
    ],
  });
  const start = performance.now();
  const ends = Array.from({ length: count }, async () => {
    const last = (await product.events(await product.start({ task, repo, workflow: "quick", checks: ["true"] }))).at(
      -1,
    );
    if (last?.type !== "complete") throw new Error(`A task did not complete: ${JSON.stringify(last?.data)}`);
  });
  await Promise.all(ends);
  return (performance.now() - start) / 1000;
}

async function measureLiveTasks(pids: number[]): Promise<void> {
  // A first task also loads code and fetches the repository, which would make the goal easier.
  await runAtOnce(WORKERS, 2);
  const one = await runAtOnce(1);
  const resident = (): number => pids.reduce((sum, pid) => sum + residentMegabytes(pid), 0);
  const idle = resident();
  let peak = idle;
  const bytesBefore = storedBytes();
  const sampler = setInterval(() => {
    peak = Math.max(peak, resident());
  }, 1000);
  const all = await runAtOnce(AT_ONCE).finally(() => clearInterval(sampler));
  report({ name: `${AT_ONCE} tasks at once (s)`, figure: all, baseline: ["one task", one], goal: 1.5 * one });
  report({
    name: "worker memory per live task (MB)",
    figure: (peak - idle) / AT_ONCE,
    baseline: ["an idle worker", idle / WORKERS],
    goal: 15,
  });
  const bytes = storedBytes() - bytesBefore;
  console.log(`Each of these tasks takes ${Math.round(bytes / 1024 / AT_ONCE)} KB in Postgres.`);
}

async function measureWaitingTasks(pids: number[]): Promise<void> {
  const redis = new Redis(team.redis.url);
  async function held(): Promise<number[]> {
    const jobs = (await redis.keys("*:wake:*")).filter((key) => /:wake:(\d+|de:.*)$/.test(key));
    const leases = Number(sql('SELECT count(*) FROM "Run" WHERE "leaseUntil" IS NOT NULL'));
    return [pids.flatMap(descendantsOf).length, jobs.length, leases];
  }
  const before = await held();
  const tasks = Array(WAITING).fill({ task: agents.cast({}).task, repo, mode: "plan", checks: [] });
  await product.call("POST /batches", { tasks });
  while (sql(`SELECT count(*) FROM "Run" WHERE status = 'awaiting_approval'`) !== `${WAITING}`) await setTimeout(1000);
  await setTimeout(3000);
  const after = await held().finally(() => redis.disconnect());
  for (const [place, what] of ["processes", "jobs", "leases"].entries()) {
    const name = `${what} of ${WAITING} waiting tasks`;
    report({
      name,
      figure: after[place] ?? Number.NaN,
      baseline: ["before them", before[place] ?? Number.NaN],
      goal: 0,
    });
  }
}

/** The history is filled up with copies of one real task's row. */
async function historyPageMs(tasks: number): Promise<number> {
  sql(`
    INSERT INTO "Run" (id, name, owner, seq, runnable, status, summary, background, priority, watched, unreported)
    SELECT gen_random_uuid(), gen_random_uuid(), owner, seq, false, status, summary, false, 0, false, false
    FROM (SELECT * FROM "Run" ORDER BY position LIMIT 1) model, generate_series(1, ${tasks} - (SELECT count(*) FROM "Run"))`);
  // Or Postgres would do it by itself, in the middle of the measurement.
  sql("VACUUM ANALYZE");
  const times: number[] = [];
  while (times.length < 2 * PAGE_LOADS) {
    const start = performance.now();
    await (await product.request("/agent/tasks")).text();
    times.push(performance.now() - start);
  }
  return median(times.slice(PAGE_LOADS));
}

try {
  console.log(`\nA team: one web server, ${WORKERS} workers, Postgres and Redis`);
  git(repo, "init", "--quiet");
  commitFiles(repo, SUM);
  const pids: number[] = [];
  const PROOFLOOP_CONCURRENCY = `${Math.ceil(AT_ONCE / WORKERS)}`;
  while (pids.length < WORKERS) pids.push((await team.addWorker({ PROOFLOOP_CONCURRENCY })).pid);
  await measureLiveTasks(pids);
  const [few, many] = [await historyPageMs(1000), await historyPageMs(100_000)];
  report({
    name: "history's first page with 100,000 tasks (ms)",
    figure: many,
    baseline: ["with 1,000", few],
    goal: 2 * few,
  });
  await measureWaitingTasks(pids);
} finally {
  await team.stop();
  rmSync(repo, { recursive: true });
}
