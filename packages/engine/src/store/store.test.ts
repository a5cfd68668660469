import { randomInt, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { recall, remember } from "../memory/index.ts";
import type { Store } from "../ports/store.ts";
import { inProcessQueue } from "../queue/in-process.ts";
import { createRunLog, type RunLog } from "../runtime/run-log.ts";
import { needs } from "../testing/needs.ts";
import { runStarted } from "../testing/runs.ts";
import { hasTeamParts, startPostgres, TEAM_PARTS } from "../testing/services.ts";
import { openEmbeddedStore } from "./embedded.ts";
import { openPostgresStore } from "./postgres.ts";

const MINUTE = 60_000;
const LAPSED = -1;
const CANCEL = [{ type: "run_cancelled", reason: "" }];
const message = (text) => [{ type: "message_sent", text }];

const MODES = {
  async embedded() {
    const home = mkdtempSync(join(tmpdir(), "proofloop-test-"));
    const store = await openEmbeddedStore(home);
    return { store, stop: () => store.close().then(() => rmSync(home, { recursive: true })) };
  },
  /** Opened four times at once, as by processes that start together. */
  async postgres() {
    const postgres = await startPostgres();
    const stores = await Promise.all([1, 2, 3, 4].map(() => openPostgresStore(postgres.url)));
    return { store: stores[0], stop: () => Promise.all(stores.map((store) => store.close())).then(postgres.stop) };
  },
};

describe.each(Object.keys(MODES))("%s", (mode) => {
  const isPresent = mode === "embedded" || hasTeamParts;
  const made = [];
  let store: Store;
  let log: RunLog;
  let stop = async () => {};

  beforeAll(async () => {
    if (!isPresent) return;
    ({ store, stop } = await MODES[mode]());
    const keychain = { keysOf: async () => [] };
    log = createRunLog({ runs: store.runs, queue: inProcessQueue(), keychain, meter: { appended() {} } });
  });
  beforeEach((context) => needs(context, TEAM_PARTS, isPresent));
  afterEach(async () => {
    for (const run of made.splice(0)) await log.load(run.id, run).then(log.remove);
  });
  afterAll(() => stop());

  function startOf({ owner, belonging, options, ...placement } = {}) {
    const event = runStarted({ owner, belonging, options });
    return { event, idempotencyKey: null, background: false, priority: 0, watch: null, ...placement };
  }
  async function create(starts, batch) {
    const runs = await log.create(starts, batch);
    made.push(...(runs ?? []));
    return runs;
  }
  const newRun = async (fields) => (await create([startOf(fields)]))?.[0] ?? null;
  function newBatch(size, { owner, concurrency = null } = {}) {
    const batch = { id: randomUUID(), title: "", idempotencyKey: null, concurrency };
    const fields = { owner, background: true, belonging: { batchId: batch.id } };
    return create(
      Array.from({ length: size }, () => startOf(fields)),
      batch,
    );
  }
  const take = (wish) => store.leases.take({ durationMs: MINUTE, background: true, except: [], ...wish });
  const takeLetters = (wish) =>
    store.callbacks.take({ limit: 10, perReceiver: 2, exceptReceivers: [], durationMs: MINUTE, ...wish });
  const takeId = async (wish) => (await take(wish))?.runId;

  test("of many appends after one seq, exactly one lands", async () => {
    const run = await newRun();
    const outcomes = await Promise.all([..."abcdefgh"].map((text) => log.append(run, message(text), null)));
    expect(outcomes.filter((outcome) => outcome === "moved")).toHaveLength(7);
    expect((await store.runs.read(run.id, 0)).events.map(({ seq }) => seq)).toEqual([1, 2]);
  });

  test.each([
    ["NUL and a lone surrogate", "a\0b\ud800c"],
    ["quotes and backslashes", `'"\\u0000 $1`],
    ["a great length", "é\0".repeat(100_000)],
  ])("text with %s comes back as it was", async (_name, text) => {
    const run = await newRun();
    await log.append(run, message(text), null);
    expect((await store.runs.read(run.id, 1)).events).toMatchObject([{ text }]);
  });

  test("a log longer than one read is folded whole", async () => {
    const run = await newRun();
    const texts = Array.from({ length: 1200 }, (_, place) => `${place}`);
    await log.append(run, texts.flatMap(message), null);
    expect((await log.load(run.id, run)).messages.map(({ text }) => text)).toEqual(texts);
  });

  test("a lease keeps other workers out until it lapses, and then its holder can't write", async () => {
    const run = await newRun();
    const [first, ...others] = (await Promise.all([1, 2, 3, 4].map(() => take()))).filter(Boolean);
    expect([first.runId, others]).toEqual([run.id, []]);

    await store.leases.renew(first, LAPSED);
    expect(await take({ except: [run.id] })).toBeNull();
    const second = await take();
    expect(await log.append(run, message("late"), first)).toBe("lease_lost");
    expect(await store.leases.renew(first, MINUTE)).toBeNull();
    expect(await store.leases.release(first, null)).toBe(false);
    expect(await log.append(run, message("in time"), second)).toMatchObject({ messages: [{ text: "in time" }] });
  });

  test("a worker can't let go of a run that has just had an answer", async () => {
    const run = await newRun();
    const lease = await take();
    const answered = await log.append(run, message("wait"), null);
    expect(await store.leases.release(lease, run.seq)).toBe(false);
    expect(await store.leases.release(lease, answered.seq)).toBe(true);
  });

  test("a run with nothing to do is not leased, and its summary says why", async () => {
    const run = await newRun();
    await log.append(run, CANCEL, null);
    expect(await take()).toBeNull();
    expect(await store.runs.find("owner", { id: run.id })).toMatchObject({ status: "cancelled" });
  });

  test("a batch's limit holds however many workers ask at once", async () => {
    await newBatch(20, { concurrency: 3 });
    const leases = (await Promise.all(Array.from({ length: 10 }, () => take()))).filter(Boolean);
    expect(leases).toHaveLength(3);
    await store.leases.release(leases[0], null);
    expect([await takeId(), await takeId()]).toEqual([leases[0].runId, undefined]);
  });

  test("a person's run goes first, and users take turns even at a single place", async () => {
    const [first, second] = [await newBatch(3, { owner: "first" }), await newBatch(2, { owner: "second" })];
    expect(await take({ background: false })).toBeNull();
    const inFront = await newRun({ owner: "third" });
    const order = [];
    for (let lease = await take(); lease; lease = await take()) {
      order.push(lease.runId);
      await log.append(await log.load(lease.runId), CANCEL, lease);
      await store.leases.release(lease, null);
    }
    expect(order).toEqual([inFront, first[0], second[0], first[1], second[1], first[2]].map(({ id }) => id));
  });

  test("among one user's runs the highest priority goes first, but never before the one that it builds on", async () => {
    const low = await newRun({ background: true, priority: -1 });
    const high = await newRun({ background: true, priority: 5 });
    const later = await newRun({ background: true, priority: 9, belonging: { afterId: low.id } });
    expect([await takeId(), await takeId(), await takeId()]).toEqual([high.id, low.id, undefined]);
    await log.append(low, CANCEL, null);
    expect(await takeId()).toBe(later.id);
  });

  test("runs and idempotency keys belong to their owner, and a clash creates nothing", async () => {
    const run = await newRun({ owner: "first", idempotencyKey: "key" });
    expect(await create([startOf({ owner: "first" }), startOf({ owner: "first", idempotencyKey: "key" })])).toBeNull();
    await newRun({ owner: "second", idempotencyKey: "key" });
    expect(await store.runs.find("second", { id: run.id })).toBeNull();
    expect((await store.runs.list("first", { limit: 10 })).tasks).toMatchObject([{ id: run.id }]);
  });

  test("a blob is stored under git's id for its bytes, and goes with its run", async () => {
    const [kept, [gone]] = [await newRun(), await newBatch(1)];
    made.pop();
    const bytes = Buffer.from("hello\n");
    const ids = await Promise.all([kept, gone, gone].map(({ id }) => store.blobsOf(id).put(bytes)));
    expect(ids).toEqual(Array(3).fill("ce013625030ba8dba906f756967f9e9ca394464a"));

    expect(await log.remove(gone)).toBe(true);
    await expect(store.blobsOf(gone.id).get(ids[0])).rejects.toThrow();
    expect(await store.batches.find("owner", { id: gone.belonging.batchId })).toBeNull();
    expect(await store.blobsOf(kept.id).get(ids[0])).toEqual(bytes);
  });

  test("a report posts its letters once, and they are taken one at a time and in order", async () => {
    const { callbacks } = store;
    const run = await newRun({ watch: { url: "http://receiver.invalid", jobId: "job", withEvents: true } });
    const [watch] = await callbacks.stale(10);
    const letters = ["first", "second"].map((body) => ({ subject: run.id, url: watch.url, body }));
    const change = { from: watch, to: { reportedSeq: run.seq, reportedRest: "" } };
    await Promise.all([1, 2, 3].map(() => callbacks.report(run.id, change, letters)));
    await log.append(run, message("news"), null);
    expect([await callbacks.unsent(), await callbacks.stale(10)]).toEqual([2, []]);

    const taken = (await Promise.all([1, 2, 3].map(() => takeLetters()))).flat();
    expect(taken).toMatchObject([{ body: "first", attempts: 1 }]);
    await callbacks.retry(taken[0], LAPSED);
    expect(await takeLetters()).toMatchObject([{ id: taken[0].id, attempts: 2 }]);
    await callbacks.finish(taken[0], MINUTE);
    const [second] = await takeLetters();
    await callbacks.finish(second, LAPSED);
    expect([second.body, await callbacks.stale(10)]).toMatchObject(["second", [{ reportedSeq: run.seq }]]);
  });

  test("one receiver's backlog leaves room for another's letter, and a repeated one is not posted", async () => {
    const post = (subject, host) => store.callbacks.post({ subject, url: `http://${host}.invalid/`, body: "" });
    for (const subject of "aabcde") await post(subject, "slow");
    await post("f", "quick");
    expect(await store.callbacks.unsent()).toBe(6);
    expect((await takeLetters()).map(({ subject }) => subject).sort()).toEqual([..."abf"]);
    expect(await takeLetters({ exceptReceivers: ["slow.invalid"] })).toEqual([]);
  });

  describe("memory", () => {
    const changed = (...paths) => new Map(paths.map((path) => [path, { path, additions: 1, deletions: 0 }]));
    const notesOf = async (owner) => (await store.memory.list(owner, { limit: 200 })).notes;
    async function finished(owner, { learned, files = changed("sum.js"), repo = "/app" }) {
      return { ...(await newRun({ owner, options: { repo } })), files, work: { summary: "", claims: [], learned } };
    }

    test("a task's facts and change are kept once, however often and however they are said", async () => {
      const learned = ["Run `make test`.", "run make  test", " ", "a\0b\ud800c", `${"x".repeat(298)}😀😀`];
      const run = { ...(await finished("once", { learned, files: changed(..."abcdef") })), branch: "proofloop/x" };
      await Promise.all([1, 2, 3].map(() => remember(run, store)));
      const notes = await notesOf("once");
      await remember(run, store);
      expect(await notesOf("once")).toEqual(notes);
      expect((await recall(run, store)).memory).toEqual([
        `${"x".repeat(298)}…`,
        "a b c",
        "run make test",
        '"Make sum add" changed a, b, c, d and 2 more, on the branch proofloop/x.',
      ]);

      await remember({ ...run, files: changed("a") }, store);
      await remember(await finished("once", { learned: ["A b c!"], files: changed(), repo: "/app/" }), store);
      expect((await notesOf("once")).map(({ text }) => text)).toEqual([
        "A b c!",
        '"Make sum add" changed a, on the branch proofloop/x.',
        `${"x".repeat(298)}…`,
        "run make test",
      ]);
    });

    test("what a person wrote, edited or deleted stays so, and a task's other notes go with it", async () => {
      const run = await finished("person", { learned: ["Wrong.", "Unwanted.", "Said already.", "Kept."] });
      await store.memory.add("person", { repo: "/app", text: "said\0already" });
      await remember(run, store);
      const [, unwanted, wrong, change] = await notesOf("person");
      await store.memory.edit("person", wrong.id, "Right.");
      for (const { id } of [unwanted, change]) expect(await store.memory.remove("person", id)).toBe(true);
      expect(await store.memory.edit("person", unwanted.id, "Back.")).toBeNull();

      await remember(run, store);
      expect((await recall(run, store)).memory).toEqual(["Right.", "said already", "Kept."]);
      await log.remove(made.pop());
      await remember(await finished("person", { learned: ["Wrong.", "Unwanted."], files: changed() }), store);
      expect((await recall(run, store)).memory).toEqual(["Right.", "said already"]);
    });

    test("the oldest of the tasks' notes make room, and never a person's", async () => {
      // Too long for a B-tree, even when compressed.
      const repo = `/${String.fromCodePoint(...Array.from({ length: 1900 }, () => randomInt(0x4e00, 0x9fff)))}`;
      await store.memory.add("busy", { repo, text: "Mine." });
      for (let task = 0; task < 12; task++)
        await remember(await finished("busy", { repo, learned: [..."abcdefg"].map((fact) => fact + task) }), store);
      const texts = (await notesOf("busy")).map(({ text }) => text);
      expect([texts.length, texts[0], texts.at(-1)]).toEqual([41, "e11", "Mine."]);
      expect(texts).toContain("a6");
      expect(await store.memory.repositories("busy")).toEqual([{ repo, notes: 41 }]);
    });

    test("history is the owner's last five other tasks on the repository, by any spelling", async () => {
      const failure = [{ type: "run_failed", error: { message: "y".repeat(999), code: "stuck", recoverable: true } }];
      const ended = async (owner, repo, task) =>
        log.append(await newRun({ owner, options: { repo, task } }), failure, null);
      for (const task of "123456") await ended("past", task < "4" ? "Acme/app" : "git@github.com:acme/app.git", task);
      await ended("past", "acme/other", "elsewhere");
      await ended("stranger", "acme/app", "not theirs");
      await newRun({ owner: "past", options: { repo: "acme/app", task: "queued" } });
      await remember(await finished("stranger", { learned: ["Not theirs."], repo: "acme/app" }), store);

      expect(await recall(await ended("past", "acme/app", "itself"), store)).toEqual({
        memory: [],
        history: [..."65432"].map((title) => ({ title, status: "error", summary: `${"y".repeat(299)}…`, files: [] })),
      });
      await ended("past", undefined, "no repository");
      expect(await recall(await newRun({ owner: "past" }), store)).toEqual({ memory: [], history: [] });
    });
  });
});
