import type { RunState } from "../core/state.ts";
import { laneOf } from "../core/swarm/state.ts";
import type { EventBody } from "../protocol/index.ts";
import type { EventsFor } from "./recorder.ts";

/** Keeps an event the run's own, although a lane's effect records it. */
export function ofRun(event: EventBody): EventBody {
  return { ...event, lane: undefined };
}

/** The run as an effect sees it. */
export function seenFrom(lane: string | undefined, run: RunState): RunState {
  return lane === undefined ? run : laneOf(run, lane);
}

/** An effect in a lane reads and writes as if that were the whole run. */
export function inLane(lane: string | undefined, eventsFor: EventsFor): EventsFor {
  return lane === undefined ? eventsFor : (run) => eventsFor(laneOf(run, lane)).map((event) => ({ lane, ...event }));
}
