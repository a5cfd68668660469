import type { ModelFailure } from "../ports/models.ts";

export const MOST_ATTEMPTS = 7;
const FIRST_DELAY_MS = 500;
const LONGEST_BACK_OFF_MS = 60_000;
/** Without it, a server that always says "retry at once" would be asked without pause, and for ever. */
const LEAST_LATE_DELAY_MS = 1000;
/** A limit may be lifted early, or the person may choose another model. */
const LONG_WAIT_STEP_MS = 5 * 60_000;

/** Spread out, so that tasks that were refused together don't come back together. */
function backOff(attempt: number): number {
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), LONGEST_BACK_OFF_MS) * (0.75 + Math.random() / 2));
}

/** When to make a failed call again, or what to tell the person. Work that nobody watches outwaits whatever time heals. */
export function nextTry(
  failure: ModelFailure,
  { attempt, isUnwatched }: { attempt: number; isUnwatched: boolean },
): { delayMs: number } | { stop: string } {
  const { message } = failure;
  if (failure.kind === "fatal" && failure.retryAfterMs !== undefined)
    return isUnwatched ? { delayMs: LONG_WAIT_STEP_MS } : { stop: `${message} Resume after that, or use another key.` };
  if (failure.kind !== "transient") return { stop: message };
  const delayMs = failure.retryAfterMs ?? backOff(attempt);
  if (attempt < MOST_ATTEMPTS) return { delayMs };
  if (isUnwatched) return { delayMs: Math.max(delayMs, LEAST_LATE_DELAY_MS) };
  return { stop: `${message} That was try ${attempt} in a row. Resume the task to try again.` };
}
