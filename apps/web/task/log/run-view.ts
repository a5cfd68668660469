import { type RunState, reduce } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";
import { type CheckpointMark, foldCheckpoints } from "./checkpoints.ts";
import { foldOutput, NO_OUTPUT, type Output } from "./output.ts";
import { type Entry, foldTranscript } from "./transcript.ts";

/** All that the task page shows, as a fold of the run's log. */
export interface RunView {
  state: RunState;
  transcript: readonly Entry[];
  output: Output;
  /** Oldest first. The same array until one is added or named. */
  checkpoints: readonly CheckpointMark[];
  /** The type of the last event that was no `file_changed`. */
  previous: RunEvent["type"];
}

/** The lists are copied once for a batch and then grow in place, so that folding a long log takes linear time. */
export function foldView(view: RunView | null, events: readonly RunEvent[]): RunView | null {
  let state = view?.state ?? null;
  let { transcript = [], output = NO_OUTPUT, checkpoints = [], previous = "run_started" } = view ?? {};
  const marks = [...checkpoints];
  for (const event of events) {
    if (state && event.seq <= state.seq) continue;
    const after = reduce(state, event);
    const run = { before: state ?? after, after, previous };
    transcript = foldTranscript(transcript, event, run);
    output = foldOutput(output, event);
    if (foldCheckpoints(marks, event, run)) checkpoints = marks;
    if (event.type !== "file_changed") previous = event.type;
    state = after;
  }
  if (!state || state === view?.state) return view;
  return { state, transcript, output, checkpoints, previous };
}
