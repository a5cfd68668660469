import { setMaxListeners } from "node:events";
import { Hold, LEASE_MS } from "./hold.ts";
import type { Parts } from "./parts.ts";

const SWEEP_MS = 5000;

export interface Worker {
  /** Interrupts every run and gives up its lease, so that the next worker goes on with it at once. */
  stop(): Promise<void>;
}

/** Takes the runs that have something to do, at most `concurrency` at a time, in the order in which they woke. */
export function startWorker(parts: Parts, concurrency: number): Worker {
  const { store, queue, log, logger } = parts;
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  const woken = new Set<string>();
  const held = new Map<string, Promise<void>>();
  const waitingForPlace = (): string[] => [...woken].filter((runId) => !held.has(runId));

  async function hold(runId: string): Promise<void> {
    const lease = await store.leases.take(runId, LEASE_MS);
    if (!lease) return;
    const control = { signal: stopper.signal, isCrowded: () => waitingForPlace().length > 0 };
    await new Hold(parts, lease, await log.load(runId)).drive(control);
  }

  function fill(): void {
    if (stopper.signal.aborted) return;
    for (const runId of waitingForPlace().slice(0, concurrency - held.size)) {
      woken.delete(runId);
      const done = hold(runId)
        .catch((error: unknown) => logger.fault(error, `Run ${runId}`))
        .finally(() => {
          held.delete(runId);
          fill();
        });
      held.set(runId, done);
    }
  }

  /** A run that is woken while it is held stays in the set, and gets another look when that hold is over. */
  function wake(runId: string): void {
    woken.add(runId);
    fill();
  }

  async function sweep(): Promise<void> {
    try {
      for (const runId of await store.leases.due()) wake(runId);
    } catch (error) {
      logger.fault(error, "The sweep for waiting runs");
    }
  }

  const unsubscribe = queue.onWake(wake);
  let lastSweep = sweep();
  const sweeps = setInterval(() => {
    lastSweep = sweep();
  }, SWEEP_MS);

  return {
    async stop() {
      clearInterval(sweeps);
      unsubscribe();
      stopper.abort();
      await Promise.all([lastSweep, ...held.values()]);
    },
  };
}
