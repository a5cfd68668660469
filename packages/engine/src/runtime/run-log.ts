import { EventEmitter } from "node:events";
import { LRUCache } from "lru-cache";
import { decide } from "../core/decide.ts";
import { reduce } from "../core/reduce.ts";
import { type Settled, settle } from "../core/settle.ts";
import { type RunState, required } from "../core/state.ts";
import { taskOf } from "../core/task-view.ts";
import type { Keychain } from "../keys/keychain.ts";
import { redact } from "../keys/redaction.ts";
import type { Queue } from "../ports/queue.ts";
import type { Append, Lease, Runs } from "../ports/store.ts";
import type { EventBody, RunEvent, Task } from "../protocol/index.ts";
import { followLog, type LogBatch } from "./follow.ts";

const REMEMBERED_RUNS = 32;
const REMEMBERED_MS = 60_000;

/** The only way in and out of runs' logs. Keys are blanked here, before anything is stored or shown. */
export interface RunLog {
  /** Null when the name or the idempotency key is taken. */
  create(start: Extract<EventBody, { type: "run_started" }>, idempotencyKey: string | null): Promise<RunState | null>;
  /** Folds only what is newer than `known`. */
  load(runId: string, known?: RunState): Promise<RunState>;
  /** Writes only if nothing has been appended since `state`. */
  append(state: RunState, bodies: EventBody[], lease: Lease | null): Promise<RunState | "moved" | "lease_lost">;
  /** The events after a `seq`, then each new one until the signal aborts. */
  follow(runId: string, after: number, signal: AbortSignal): AsyncGenerator<LogBatch>;
}

function sameTask(a: Task, b: Task): boolean {
  const isSame = (field: keyof Task): boolean => a[field] === b[field];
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

export function createRunLog(runs: Runs, queue: Queue, keychain: Pick<Keychain, "keysOf">): RunLog {
  const recent = new LRUCache<string, RunState>({ max: REMEMBERED_RUNS, ttl: REMEMBERED_MS, ttlAutopurge: true });
  // Followers in this process are handed each append, which spares the database a read for each of them.
  const appends = new EventEmitter<Record<string, [RunEvent[]]>>().setMaxListeners(0);

  return {
    async create(start, idempotencyKey) {
      const settled = settle(null, [redact(start, await keychain.keysOf(start))], Date.now());
      const run = { owner: start.owner, idempotencyKey, summary: taskOf(settled.state) };
      if (!(await runs.create(run, toAppend(null, settled)))) return null;
      recent.set(start.id, settled.state);
      queue.wake(start.id);
      return settled.state;
    },

    async load(runId, known) {
      let state = known ?? recent.get(runId) ?? null;
      for (let more = true; more; ) {
        const page = await runs.read(runId, state?.seq ?? 0);
        state = page.events.reduce(reduce, state);
        more = page.more;
      }
      return required(state, "start");
    },

    async append(state, bodies, lease) {
      const settled = settle(state, redact(bodies, await keychain.keysOf(state)), Date.now());
      const append = toAppend(state, settled);
      const outcome = await runs.append(state.id, append, lease);
      if (outcome !== "appended") return outcome;
      recent.set(state.id, settled.state);
      appends.emit(state.id, settled.events);
      queue.announce(state.id, settled.state.seq);
      if (append.runnable && !lease) queue.wake(state.id);
      return settled.state;
    },

    follow: (runId, after, signal) =>
      followLog(after, signal, {
        read: (seq) => runs.read(runId, seq),
        onHint: (listener) => queue.onAppend(runId, listener),
        onOwnAppend(listener) {
          appends.on(runId, listener);
          return () => void appends.off(runId, listener);
        },
      }),
  };
}
