import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { settle } from "../core/settle.ts";
import { taskOf } from "../core/task-view.ts";
import type { Store } from "../ports/store.ts";
import { inProcessQueue } from "../queue/in-process.ts";
import { createRunLog } from "../runtime/run-log.ts";
import { assetPath } from "../support/assets.ts";
import { needs } from "../testing/needs.ts";
import { runStarted } from "../testing/runs.ts";
import { hasTeamParts, startPostgres, TEAM_PARTS } from "../testing/services.ts";
import { openEmbeddedStore } from "./embedded.ts";
import { readMigrations } from "./migrations.ts";
import { openPostgresStore } from "./postgres.ts";
import { transferToPostgres } from "./transfer.ts";

const DAY = 86_400_000;
const AWKWARD = "nul \0, half \ud83d, spelt \\u0000, both \\\0";
const proof = (verdict) => ({
  verdict,
  allPassed: true,
  checks: [],
  claims: [],
  checkpoint: "",
  findings: [],
  runs: [],
  changedTests: [],
});

const released = [
  { title: "Éclair costs 100%", repo: "/work/shop", cost: 0.5, status: "complete", proof: proof("proven") },
  { title: AWKWARD, repo: "/work/lab", cost: null, status: "error", notices: [AWKWARD], ref: "job-7" },
  {
    title: "Sort the list 😀",
    repo: "/work/shop",
    cost: 0.25,
    status: "awaiting_review",
    waiting: { id: "w1", kind: "review" },
    proof: proof("disputed"),
  },
].map((fields, day) => {
  const { state, events } = settle(null, [runStarted()], (day + 1) * DAY);
  return { events, task: { ...JSON.parse(JSON.stringify(taskOf(state))), ...fields } };
});
const [eclair, awkward, sort] = released.map(({ task }) => task.id);

const home = mkdtempSync(join(tmpdir(), "proofloop-test-"));
let store: Store | undefined;

beforeAll(async () => {
  cpSync(assetPath("dist", "empty-database"), join(home, "database"), { recursive: true });
  const database = await PGlite.create(join(home, "database"));
  const [{ name, sql }] = readMigrations();
  await database.exec(
    `${sql}; CREATE TABLE _migrations (name text PRIMARY KEY); INSERT INTO _migrations VALUES ('${name}')`,
  );
  for (const { task, events } of released) {
    await database.query(
      `INSERT INTO "Run" (id, name, owner, seq, runnable, status, summary, background, priority, watched, unreported)
      VALUES ($1, $2, 'owner', $3, false, $4, $5, false, 0, false, false)`,
      [task.id, task.name, events.length, task.status, JSON.stringify(task)],
    );
    for (const { seq, at, type, ...data } of events) {
      await database.query(`INSERT INTO "Event" VALUES ($1, $2, $3, 1, $4, $5)`, [
        task.id,
        seq,
        type,
        new Date(at),
        JSON.stringify(data),
      ]);
    }
  }
  await database.close();
  store = await openEmbeddedStore(home);
});
afterAll(async () => {
  await store?.close();
  rmSync(home, { recursive: true });
});

async function expectWholeAndSearchable({ runs }) {
  const found = async (filter, owner = "owner") => {
    const ids = (await runs.listings.page(owner, { limit: 10, ...filter })).rows.map(({ id }) => id);
    expect((await runs.list(owner, { limit: 10, ...filter })).tasks.map(({ id }) => id)).toEqual(ids);
    return ids;
  };
  expect((await runs.list("owner", { limit: 10 })).tasks).toEqual(released.map(({ task }) => task).reverse());
  expect((await runs.read(awkward, 0)).events).toEqual(released[1].events);
  expect(await found({ q: "SHOP éCLAIR" })).toEqual([eclair]);
  expect(await found({ q: "%" })).toEqual([eclair]);
  expect(await found({ q: "\\u0000 job-7 \0" })).toEqual([awkward]);
  expect(await found({ q: "😀" })).toEqual([sort]);
  expect(await found({ q: "' OR true --" })).toEqual([]);
  expect(await found({ q: "sort" }, "another")).toEqual([]);
  expect(await found({ status: "waiting" })).toEqual([sort]);
  expect(await found({ verdict: "proven" })).toEqual([eclair]);
  expect(await found({ since: 2 * DAY, until: 3 * DAY })).toEqual([awkward]);
  const first = await runs.listings.page("owner", { repo: "/work/shop", limit: 1 });
  expect(first.rows).toMatchObject([{ id: sort, createdAt: 3 * DAY, cost: 0.25, verdict: "disputed" }]);
  expect(await found({ repo: "/work/shop", cursor: Number(first.nextCursor) })).toEqual([eclair]);
  expect(await runs.listings.repositories("owner")).toEqual(["/work/shop", "/work/lab"]);
  expect(await runs.listings.attention("owner")).toMatchObject({ waiting: 1, changedAt: 3 * DAY });
  expect(await runs.listings.periods("owner", {}, [0, DAY, 3 * DAY])).toEqual([
    { start: 0, end: DAY, tasks: 0, cost: 0, unpriced: 0, verdicts: {} },
    { start: DAY, end: 3 * DAY, tasks: 2, cost: 0.5, unpriced: 1, verdicts: { proven: 1 } },
  ]);
}

test("a database of the first release opens whole, and can be searched", () => expectWholeAndSearchable(store));

test("a row follows its run: only an append that lands changes it, and it goes when the run does", async () => {
  const log = createRunLog({
    runs: store.runs,
    queue: inProcessQueue(),
    keychain: { keysOf: async () => [] },
    meter: { appended() {} },
  });
  const event = runStarted({ owner: "new", options: { task: AWKWARD, repo: `/${"long\ud83d".repeat(800)}` } });
  const [run] = await log.create([{ event, idempotencyKey: null, background: false, priority: 0, watch: null }]);
  const rows = async () => (await store.runs.listings.page("new", { q: "half", limit: 1 })).rows;
  const cancel = [{ type: "run_cancelled", reason: "" }];
  const before = await rows();
  expect(before).toMatchObject([{ id: run.id, status: "queued" }]);
  expect(await log.append(run, cancel, { runId: run.id, epoch: 9, background: false })).toBe("lease_lost");
  expect(await rows()).toEqual(before);
  const ended = await log.append(run, cancel, null);
  expect(await rows()).toMatchObject([{ status: "cancelled" }]);
  await log.remove(ended);
  expect(await rows()).toEqual([]);
});

test("the move to Postgres takes the history along", async (context) => {
  needs(context, TEAM_PARTS, hasTeamParts);
  await store.close();
  store = undefined;
  const postgres = await startPostgres();
  context.onTestFinished(postgres.stop);
  await transferToPostgres(home, postgres.url, () => {});
  const moved = await openPostgresStore(postgres.url);
  await expectWholeAndSearchable(moved).finally(moved.close);
});
