import type { ToolResult } from "../protocol/index.ts";
import type { Call, Visit } from "./state.ts";

const REMEMBERED_CALLS = 40;
export const REPEATS_BEFORE_NUDGE = 3;
export const REPEATS_BEFORE_STUCK = 6;
export const REPLIES_WITHOUT_CALL_BEFORE_STUCK = 3;

/** FNV-1a. The browser folds events too, and has no synchronous hash. */
function fingerprint(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** A call is a repeat when it asks the same of the same files, and gets the same answer, as a recent one. */
export function trackRepeats(
  visit: Visit,
  { call, result, checkpoint }: { call: Call; result: ToolResult; checkpoint: string | null },
): Pick<Visit, "recentCalls" | "repeats" | "fault"> {
  // Without its digits, because timings and process ids differ between runs that are otherwise the same.
  const print = fingerprint(
    [call.name, call.arguments, checkpoint, result.text.replace(/\d+/g, "")].join("\0") + (result.scene ?? ""),
  );
  const repeats = visit.recentCalls.includes(print) ? visit.repeats + 1 : 0;
  const stillOwed = repeats > 0 ? visit.fault : null;
  return {
    recentCalls: [...visit.recentCalls.slice(1 - REMEMBERED_CALLS), print],
    repeats,
    fault: repeats === REPEATS_BEFORE_NUDGE ? "repeating" : stillOwed,
  };
}
