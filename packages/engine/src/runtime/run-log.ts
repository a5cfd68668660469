import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { decide } from "../core/decide.ts";
import { reduce } from "../core/reduce.ts";
import { type Settled, settle } from "../core/settle.ts";
import { type RunState, required } from "../core/state.ts";
import { taskOf } from "../core/task-view.ts";
import type { Keychain } from "../keys/keychain.ts";
import { redact } from "../keys/redaction.ts";
import type { Meter } from "../ports/meter.ts";
import type { Queue, Unsubscribe } from "../ports/queue.ts";
import type { Append, Lease, NewBatch, Placement, Runs } from "../ports/store.ts";
import { EventBody, Problem, type RunEvent, type Task } from "../protocol/index.ts";
import { pagesAfter } from "../support/log-pages.ts";
import { followLog, type LogBatch } from "./follow.ts";

const REMEMBERED_RUNS = 32;
const REMEMBERED_MS = 60_000;

interface Start extends Placement {
  event: Extract<EventBody, { type: "run_started" }>;
  /** Events that are true of the run from its start, as a fork's files are. */
  inherited?: EventBody[];
  blobs?: Buffer[];
}

/** The only way in and out of runs' logs. Keys are blanked here, before anything is stored or shown. */
export interface RunLog {
  /** Starts one owner's runs, all or none. Null when a name or an idempotency key is taken. */
  create(starts: Start[], batch?: NewBatch): Promise<RunState[] | null>;
  /** Folds only what is newer than `known`. */
  load(runId: string, known?: RunState): Promise<RunState>;
  /** Writes only if nothing has been appended since `state`. */
  append(state: RunState, bodies: EventBody[], lease: Lease | null): Promise<RunState | "moved" | "lease_lost">;
  /** The events after a `seq`, then each new one until the signal aborts. */
  follow(runId: string, after: number, signal: AbortSignal): AsyncGenerator<LogBatch>;
  /** Hints of appends by any process: the new `seq`, or null when one may have been missed. */
  onAppend(runId: string, listener: (seq: number | null) => void): Unsubscribe;
  /** False when something has been appended since `state`. */
  remove(state: RunState): Promise<boolean>;
}

interface LogParts {
  runs: Runs;
  queue: Queue;
  keychain: Pick<Keychain, "keysOf">;
  meter: Pick<Meter, "appended">;
}

/** A "key" that is one of Proofloop's own words would otherwise leave an event that can never be read again. */
function withoutKeys<Body extends EventBody>(body: Body, keys: string[]): Body {
  const blanked = redact(body, keys);
  if (blanked === body || EventBody.safeParse(blanked).success) return blanked;
  throw new Problem(
    "invalid_input",
    "The key is an ordinary word, so it can't be kept out of the task's log. Give the real key, or none.",
  );
}

function sameTask(a: Task, b: Task): boolean {
  const isSame = (field: keyof Task): boolean =>
    field === "swarm" || field === "loop" ? isDeepStrictEqual(a[field], b[field]) : a[field] === b[field];
  return (Object.keys(a) as (keyof Task)[]).every(isSame);
}

function toAppend(before: RunState | null, { state, events }: Settled): Append {
  const summary = taskOf(state);
  return {
    events,
    runnable: decide(state).length > 0,
    summary: before && sameTask(taskOf(before), summary) ? null : summary,
  };
}

export function createRunLog({ runs, queue, keychain, meter }: LogParts): RunLog {
  const recent = new LRUCache<string, RunState>({ max: REMEMBERED_RUNS, ttl: REMEMBERED_MS, ttlAutopurge: true });
  // Followers in this process are handed each append, which spares the database a read for each of them.
  const appends = new EventEmitter<Record<string, [RunEvent[]]>>().setMaxListeners(0);
  const topicOf = (runId: string): string => `run:${runId}`;
  const onAppend: RunLog["onAppend"] = (runId, listener) =>
    queue.subscribe(topicOf(runId), (seq) => listener(seq === null ? null : Number(seq)));

  return {
    onAppend,

    async create(starts, batch) {
      const made = [];
      for (const { event, inherited = [], ...placement } of starts) {
        const keys = await keychain.keysOf(event);
        const bodies = [event, ...inherited].map((body) => withoutKeys(body, keys));
        const settled = settle(null, bodies, Date.now());
        const row = { ...placement, ...toAppend(null, settled), summary: taskOf(settled.state) };
        made.push({ ...settled, row: { ...row, afterId: event.belonging.afterId } });
      }
      const owner = required(starts[0], "start").event.owner;
      const rows = made.map(({ row }) => row);
      if (!(await runs.create(owner, rows, batch ?? null))) return null;
      for (const { state, events } of made) {
        recent.set(state.id, state);
        meter.appended(state, events);
        queue.wake(state.id);
      }
      return made.map(({ state }) => state);
    },

    async remove({ id, seq }) {
      recent.delete(id);
      return runs.remove(id, seq);
    },

    async load(runId, known) {
      let state = known ?? recent.get(runId) ?? null;
      for await (const events of pagesAfter(state?.seq ?? 0, (seq) => runs.read(runId, seq)))
        state = events.reduce(reduce, state);
      return required(state, "start");
    },

    async append(state, bodies, lease) {
      const keys = await keychain.keysOf(state);
      const settled = settle(
        state,
        bodies.map((body) => withoutKeys(body, keys)),
        Date.now(),
      );
      const append = toAppend(state, settled);
      const outcome = await runs.append(state.id, append, lease);
      if (outcome !== "appended") return outcome;
      recent.set(state.id, settled.state);
      appends.emit(state.id, settled.events);
      meter.appended(settled.state, settled.events);
      queue.publish(topicOf(state.id), String(settled.state.seq)).catch(() => {});
      // An ending may free the runs that build on this one.
      if (!lease && (append.runnable || settled.state.belonging.batchId)) queue.wake(state.id);
      return settled.state;
    },

    follow: (runId, after, signal) =>
      followLog(after, signal, {
        read: (seq) => runs.read(runId, seq),
        onHint: (listener) => onAppend(runId, listener),
        onOwnAppend(listener) {
          appends.on(runId, listener);
          return () => void appends.off(runId, listener);
        },
      }),
  };
}
