import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Store } from "../ports/store.ts";
import { inProcessQueue } from "../queue/in-process.ts";
import { createRunLog, type RunLog } from "../runtime/run-log.ts";
import { runStarted } from "../testing/runs.ts";
import { openEmbeddedStore } from "./embedded.ts";

const MINUTE = 60_000;
const LAPSED = -1;
const home = mkdtempSync(join(tmpdir(), "proofloop-test-"));
let store: Store;
let log: RunLog;

beforeAll(async () => {
  store = await openEmbeddedStore(home);
  log = createRunLog(store.runs, inProcessQueue(), { keysOf: async () => [] });
});
afterAll(async () => {
  await store?.close();
  rmSync(home, { recursive: true });
});

const message = (text) => [{ type: "message_sent", text }];
const newRun = (fields) => log.create(runStarted(fields), null);

test("of many appends after one seq, exactly one lands", async () => {
  const run = await newRun();
  const outcomes = await Promise.all([..."abcdefgh"].map((text) => log.append(run, message(text), null)));
  expect(outcomes.filter((outcome) => outcome === "moved")).toHaveLength(7);
  expect((await store.runs.read(run.id, 0)).events.map(({ seq }) => seq)).toEqual([1, 2]);
});

test.each([
  ["NUL and a lone surrogate", "a\0b\ud800c"],
  ["quotes and backslashes", `'"\\u0000 $1`],
  ["more than fits in a row", "é\0".repeat(100_000)],
])("text with %s comes back as it was", async (_name, text) => {
  const run = await newRun();
  await log.append(run, message(text), null);
  expect((await store.runs.read(run.id, 1)).events).toMatchObject([{ text }]);
});

test("a log longer than one read is folded whole", async () => {
  const run = await newRun();
  const texts = Array.from({ length: 1200 }, (_, place) => `${place}`);
  await log.append(run, texts.flatMap(message), null);
  expect((await log.load(run.id, run)).messages).toEqual(texts);
});

test("a lease keeps other workers out until it lapses, and then its holder can't write", async () => {
  const run = await newRun();
  const first = await store.leases.take(run.id, MINUTE);
  expect(await store.leases.take(run.id, MINUTE)).toBeNull();
  expect(await store.leases.due()).not.toContain(run.id);

  await store.leases.renew(first, LAPSED);
  expect(await store.leases.due()).toContain(run.id);
  const second = await store.leases.take(run.id, MINUTE);
  expect(await log.append(run, message("late"), first)).toBe("lease_lost");
  expect(await store.leases.renew(first, MINUTE)).toBeNull();
  expect(await store.leases.release(first, null)).toBe(false);
  expect(await log.append(run, message("in time"), second)).toMatchObject({ messages: ["in time"] });
});

test("a worker can't let go of a run that has just had an answer", async () => {
  const run = await newRun();
  const lease = await store.leases.take(run.id, MINUTE);
  const answered = await log.append(run, message("wait"), null);
  expect(await store.leases.release(lease, run.seq)).toBe(false);
  expect(await store.leases.release(lease, answered.seq)).toBe(true);
});

test("a run with nothing to do is neither due nor leased, and its summary says why", async () => {
  const run = await newRun();
  await log.append(run, [{ type: "run_cancelled", reason: "" }], null);
  expect(await store.leases.due()).not.toContain(run.id);
  expect(await store.leases.take(run.id, MINUTE)).toBeNull();
  expect(await store.runs.find("owner", { id: run.id })).toMatchObject({ status: "cancelled" });
});

test("runs and idempotency keys belong to their owner", async () => {
  const run = await log.create(runStarted({ owner: "first" }), "key");
  expect(await log.create(runStarted({ owner: "first" }), "key")).toBeNull();
  const other = await log.create(runStarted({ owner: "second" }), "key");
  expect(await store.runs.find("second", { id: run.id })).toBeNull();
  expect((await store.runs.list("second", { limit: 10 })).tasks).toMatchObject([{ id: other.id }]);
});

test("a blob is stored under git's id for its bytes, any number of times", async () => {
  const bytes = Buffer.from("hello\n");
  const ids = await Promise.all([store.blobs.put(bytes), store.blobs.put(bytes)]);
  expect(ids).toEqual(Array(2).fill("ce013625030ba8dba906f756967f9e9ca394464a"));
  expect(await store.blobs.get(ids[0])).toEqual(bytes);
});
