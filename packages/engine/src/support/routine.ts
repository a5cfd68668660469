import { createBell } from "./bell.ts";

export interface Routine {
  /** Has it run again soon. Several pokes during one run make one more. */
  poke(): void;
  /** Resolves once the run that is under way is over. */
  stop(): Promise<void>;
}

/** Runs `work` now, then after every pause or poke, and never twice at once. */
export function startRoutine(
  work: () => Promise<void>,
  { pauseMs, onFault }: { pauseMs: number; onFault(error: unknown): void },
): Routine {
  const bell = createBell();
  let isStopped = false;
  async function repeat(): Promise<void> {
    // Yields first, so that `work` may use the routine that this call returns.
    await Promise.resolve();
    while (!isStopped) {
      await work().catch(onFault);
      await bell.wait(pauseMs);
    }
  }
  const done = repeat();
  return {
    poke: bell.ring,
    stop() {
      isStopped = true;
      bell.ring();
      return done;
    },
  };
}
