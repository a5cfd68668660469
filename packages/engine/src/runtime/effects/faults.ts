import type { RunState } from "../../core/state.ts";
import { type FileFault, faultSentence } from "../../protocol/index.ts";

const MOST_FAULTS = 100;

/** Each agent meets the same broken files, and the person should hear of them once. */
export function unmetFaults(state: RunState, faults: FileFault[]): FileFault[] {
  const met = new Set(state.faults.map(faultSentence));
  return faults
    .filter((fault) => !met.has(faultSentence(fault)))
    .slice(0, Math.max(0, MOST_FAULTS - state.faults.length));
}
