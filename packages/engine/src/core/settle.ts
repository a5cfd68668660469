import type { EventBody, RunEvent } from "../protocol/index.ts";
import { consequence } from "./decide.ts";
import { reduce } from "./reduce.ts";
import { type RunState, required } from "./state.ts";

export interface Settled {
  state: RunState;
  events: RunEvent[];
}

/**
 * Numbers new events and adds their consequences. They are appended together, so no reader
 * ever finds a run between two steps.
 */
export function settle(before: RunState | null, bodies: readonly EventBody[], at: number): Settled {
  const events: RunEvent[] = [];
  const add = (state: RunState | null, body: EventBody): RunState => {
    const event = { ...body, seq: (state?.seq ?? 0) + 1, at };
    events.push(event);
    return reduce(state, event);
  };
  let state = required(bodies.reduce(add, before), "start");
  for (let next = consequence(state); next; next = consequence(state)) state = add(state, next);
  return { state, events };
}
