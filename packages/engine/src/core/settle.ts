import type { EventBody, RunEvent } from "../protocol/index.ts";
import { consequence } from "./decide.ts";
import { failure } from "./failure.ts";
import { reduce } from "./reduce.ts";
import { type RunState, required } from "./state.ts";

/** A swarm of the largest size opens with a few hundred. */
const MOST_CONSEQUENCES = 5000;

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
  for (let next = consequence(state); next; next = consequence(state)) {
    const isEndless = events.length - bodies.length === MOST_CONSEQUENCES;
    const message = `The workflow ${state.workflow.name} goes round in steps that do nothing. Correct its routes, and start the task anew.`;
    state = add(state, isEndless ? failure("execution_error", message) : next);
  }
  return { state, events };
}
