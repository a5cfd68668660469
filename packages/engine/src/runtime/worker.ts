import { setMaxListeners } from "node:events";
import type { Lease } from "../ports/store.ts";
import { startRoutine } from "../support/routine.ts";
import { Hold } from "./hold.ts";
import type { Parts } from "./parts.ts";
import { ShellPlaces } from "./terminal/places.ts";

const SWEEP_MS = 5000;
/** The share of a worker's places that batches may fill. The rest is kept for people at the IDE. */
const BACKGROUND_SHARE = 0.75;

export interface WorkerOptions {
  concurrency: number;
  leaseMs: number;
}

export interface Worker {
  /**
   * Lets each run finish the call or command that it is in, for `drainMs` at most, and gives up its lease, so that
   * the next worker goes on with it at once.
   */
  stop(drainMs: number): Promise<void>;
}

/** Takes runs from the store while it has a free place. A wake-up only tells it to look. */
export function startWorker(parts: Parts, { concurrency, leaseMs }: WorkerOptions): Worker {
  const { store, queue, log, logger, meter } = parts;
  const [draining, stopper] = [new AbortController(), new AbortController()];
  setMaxListeners(0, stopper.signal);
  const held = new Map<string, { lease: Lease; done: Promise<void> }>();
  /** Runs that are held only for a person's shells. They fill no place, so that shells can't starve work. */
  const resting = new Set<string>();
  const isCrowded = (): boolean => held.size - resting.size >= concurrency;
  const control = {
    leaseMs,
    isCrowded,
    setResting,
    places: new ShellPlaces(),
    draining: draining.signal,
    signal: stopper.signal,
  };

  function setResting(runId: string, isResting: boolean): void {
    if (isResting === resting.has(runId)) return;
    if (!isResting) return void resting.delete(runId);
    resting.add(runId);
    filling.poke();
  }

  function takesBackground(): boolean {
    const inBackground = [...held.values()].filter(({ lease }) => lease.background && !resting.has(lease.runId)).length;
    return inBackground < Math.max(1, Math.floor(concurrency * BACKGROUND_SHARE));
  }

  function hold(lease: Lease): void {
    const done = log
      .load(lease.runId)
      .then((state) => new Hold(parts, lease, control, state).drive())
      .catch((error: unknown) => logger.fault(error, `Run ${lease.runId}`))
      .finally(() => {
        held.delete(lease.runId);
        resting.delete(lease.runId);
        meter.holding(held.size);
        if (draining.signal.aborted) queue.wake(lease.runId);
        filling.poke();
      });
    held.set(lease.runId, { lease, done });
    meter.holding(held.size);
  }

  async function fill(): Promise<void> {
    while (!isCrowded() && !draining.signal.aborted) {
      wakes.accept(true);
      const lease = await store.leases.take({
        durationMs: leaseMs,
        background: takesBackground(),
        except: [...held.keys()],
      });
      if (!lease) return;
      hold(lease);
      // More may be due than this worker has places for.
      if (isCrowded() || !takesBackground()) queue.wake(lease.runId);
    }
    wakes.accept(false);
  }

  const filling = startRoutine(fill, {
    pauseMs: Math.min(SWEEP_MS, leaseMs / 2),
    onFault: (error) => logger.fault(error, "Looking for runs"),
  });
  const wakes = queue.onWake(filling.poke);

  return {
    async stop(drainMs) {
      draining.abort();
      const timer = setTimeout(() => stopper.abort(), drainMs);
      await filling.stop();
      await Promise.all([wakes.stop(), ...[...held.values()].map(({ done }) => done)]);
      clearTimeout(timer);
    },
  };
}
