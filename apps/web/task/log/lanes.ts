import { laneOf, REACHES_LANES, type RunState } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";
import type { Entry, Transition } from "./entries.ts";
import { foldOutput, NO_OUTPUT, type Output } from "./output.ts";
import { foldTranscript } from "./transcript.ts";

/** What one lane of a swarm has said and run. */
export interface LaneView {
  transcript: readonly Entry[];
  output: Output;
}

export const EMPTY_LANE: LaneView = { transcript: [], output: NO_OUTPUT };

/** The lane in which an event happened, or else the run, on either side of it. */
export function sceneOf({ lane }: RunEvent, run: Transition): Transition {
  return lane === undefined ? run : { before: laneOf(run.before, lane), after: laneOf(run.after, lane) };
}

/** The lanes that an event concerns, each with the event as it reaches that lane. */
function deliveries(event: RunEvent, { before, after }: Transition): [string, RunEvent][] {
  const [was, now] = [before.swarm?.lanes, after.swarm?.lanes];
  if (!was || !now) return [];
  if (event.type === "mail_sent") return event.mail.recipients.flatMap((id) => (was.has(id) ? [[id, event]] : []));
  if (event.lane !== undefined) return [[event.lane, event]];
  if (was === now) return [];
  return [...was].flatMap(([id, lane]): [string, RunEvent][] => {
    if (lane === now.get(id) || !now.has(id)) return [];
    if (REACHES_LANES.has(event.type)) return [[id, event]];
    // A rewind or a review stops a lane as a lost worker does: what was in flight is gone, and there is nothing to say.
    return !lane.ended && now.get(id)?.ended ? [[id, { type: "lease_taken", seq: event.seq, at: event.at }]] : [];
  });
}

/** Folds one batch of events. A lane's list is copied when the batch first touches it, and the others stay as they are. */
export class LanesFold {
  #views: Map<string, LaneView>;
  #growing = new Map<string, Entry[]>();

  constructor(views: ReadonlyMap<string, LaneView> = new Map()) {
    this.#views = new Map(views);
  }

  get views(): ReadonlyMap<string, LaneView> {
    return this.#views;
  }

  add(event: RunEvent, run: Transition): void {
    if (run.before.swarm?.plan !== run.after.swarm?.plan) {
      this.#views.clear();
      this.#growing.clear();
      return;
    }
    for (const [id, told] of deliveries(event, run)) {
      const view = this.#views.get(id) ?? EMPTY_LANE;
      const transcript = this.#growing.get(id) ?? [...view.transcript];
      const see = (state: RunState): RunState => laneOf(state, id);
      foldTranscript(transcript, told, { before: see(run.before), after: see(run.after), checkpoints: [] });
      this.#growing.set(id, transcript);
      this.#views.set(id, { transcript, output: foldOutput(view.output, told) });
    }
  }
}
