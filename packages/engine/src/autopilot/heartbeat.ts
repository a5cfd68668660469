import { setMaxListeners } from "node:events";
import type { Installation } from "../commands/installation.ts";
import type { Claim } from "../ports/projects.ts";
import { isProblem } from "../protocol/index.ts";
import { startRoutine } from "../support/routine.ts";
import { runTick } from "./tick.ts";

const TICKS_AT_ONCE = 8;
const LOOKS_PER_TICK = 10;
const LOOK_MS = { least: 10, most: 1000 };
/** A worker that dies in a tick takes with it the ticks of as long as its hold lasts, so a fast heartbeat has a short one. */
const HOLD = { ticks: 3, leastMs: 5000 };
/** For git and GitHub, so that one which hangs is reported within 5 minutes like any other block. */
const TICK_LIMIT_MS = 3 * 60_000;

export interface Heartbeat {
  /** Runs the ticks that are due, and resolves once this worker has none under way. */
  beat(): Promise<void>;
  stop(): Promise<void>;
}

/** Any number of workers may have one. The store gives each tick to one of them. */
export function startHeartbeat(installation: Installation, { leaseMs }: { leaseMs: number }): Heartbeat {
  const { store, logger, autopilot } = installation;
  const { tickMs } = autopilot;
  const { ticks } = store.projects;
  const holdMs = Math.min(leaseMs, Math.max(HOLD.ticks * tickMs, HOLD.leastMs));
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  const underWay = new Map<Promise<void>, string>();
  const onFault = (error: unknown): void => logger.fault(error, "The heartbeat");

  async function tick(claim: Claim): Promise<void> {
    const startedAt = performance.now();
    const limit = new AbortController();
    const abort = (): void =>
      limit.abort(new Error(`The repository did not answer within ${TICK_LIMIT_MS / 1000} seconds.`));
    const deadline = setTimeout(abort, TICK_LIMIT_MS);
    const holding = setInterval(() => ticks.hold(claim, Date.now() + holdMs).catch(onFault), holdMs / 3);
    stopper.signal.addEventListener("abort", abort);
    try {
      const outcome = await runTick(installation, claim, {
        signal: limit.signal,
        isStopping: () => stopper.signal.aborted,
      });
      await ticks.finish(claim, { ...outcome, durationMs: Math.round(performance.now() - startedAt) });
    } catch (error) {
      // The project was deleted, or this worker froze and a later tick has begun.
      if (!isProblem(error) || error.code !== "not_found") onFault(error);
      await ticks.hold(claim, 0).catch(onFault);
    } finally {
      clearTimeout(deadline);
      clearInterval(holding);
      stopper.signal.removeEventListener("abort", abort);
    }
  }

  async function startDue(): Promise<void> {
    while (underWay.size < TICKS_AT_ONCE && !stopper.signal.aborted) {
      const now = Date.now();
      const claim = await ticks.claim({ now, tickMs, heldUntil: now + holdMs, except: [...underWay.values()] });
      if (!claim) return;
      const done: Promise<void> = tick(claim).finally(() => {
        // Others may be due that had no place.
        if (underWay.size >= TICKS_AT_ONCE) looks.poke();
        underWay.delete(done);
      });
      underWay.set(done, claim.projectId);
    }
  }

  let claiming = Promise.resolve();
  /** One look after another, so that a tick which has been claimed is under way by the time that any later look ends. */
  function look(): Promise<void> {
    claiming = claiming.then(startDue).catch(onFault);
    return claiming;
  }

  const pauseMs = Math.min(Math.max(tickMs / LOOKS_PER_TICK, LOOK_MS.least), LOOK_MS.most);
  const looks = startRoutine(look, { pauseMs, onFault });
  return {
    beat: () => look().then(async () => void (await Promise.all(underWay.keys()))),
    async stop() {
      stopper.abort();
      await looks.stop();
      await Promise.all(underWay.keys());
    },
  };
}
