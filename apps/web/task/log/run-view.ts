import { type RunState, reduce } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";
import { foldOutput, NO_OUTPUT, type Output } from "./output.ts";
import { type Entry, foldTranscript } from "./transcript.ts";

/** All that the task page shows, as a fold of the run's log. */
export interface RunView {
  state: RunState;
  transcript: readonly Entry[];
  output: Output;
}

export function foldView(view: RunView | null, event: RunEvent): RunView {
  if (view && event.seq <= view.state.seq) return view;
  const state = reduce(view?.state ?? null, event);
  return {
    state,
    transcript: foldTranscript(view?.transcript ?? [], event, { before: view?.state ?? state, after: state }),
    output: foldOutput(view?.output ?? NO_OUTPUT, event),
  };
}
