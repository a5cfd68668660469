import type { PostedLetter } from "../ports/callbacks.ts";
import { retryAfterMs } from "../support/retry-after.ts";

const LONGEST_DELAY_MS = 10 * 60_000;
const LONGEST_ASKED_MS = 3600_000;
const GIVE_UP_MS = 24 * 3600_000;
/** So that the letters which one outage held back do not all come again at the same moment. */
const JITTER = 0.2;
const GONE = 410;

/** Why a letter was not received. Without a `status`, its receiver did not answer. */
export interface Failure {
  cause: string;
  status?: number;
  retryAfter?: string;
}

/** How long until a letter is sent again, as Standard Webhooks advises. Null when it is given up. */
export function nextTryMs(
  { attempts, ageMs }: Pick<PostedLetter, "attempts" | "ageMs">,
  { status, retryAfter }: Failure,
): number | null {
  if (status === GONE || ageMs >= GIVE_UP_MS) return null;
  const own = Math.min(1000 * 2 ** (attempts - 1), LONGEST_DELAY_MS) * (1 - JITTER * Math.random());
  return Math.ceil(Math.max(own, Math.min(retryAfterMs(retryAfter) ?? 0, LONGEST_ASKED_MS)));
}
