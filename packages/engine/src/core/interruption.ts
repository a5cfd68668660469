import { withCall } from "./reduce-agent.ts";
import { currentAgent, type RunState, withEntry, withVisit } from "./state.ts";
import { FULL_ALLOWANCE, NO_STRIKES } from "./visit.ts";

/** Whatever was running has been stopped from outside. A model call is judged against the budget anew. */
export function interrupt(state: RunState): RunState {
  const stopped = withVisit({ ...state, commands: new Map() }, { request: null, since: state.updatedAt });
  return state.visit?.calls[0]?.phase === "running" ? withCall(stopped, { phase: "interrupted" }) : stopped;
}

/** Ends an agent's visit as failed. Its conversation led nowhere, so whoever comes next starts afresh. */
export function giveUp(state: RunState): RunState {
  const conversations = withEntry(state.conversations, currentAgent(state).name, null);
  return withVisit({ ...interrupt(state), conversations }, { calls: [], outcome: "failed" });
}

export function reopen(state: RunState): RunState {
  const fault = state.visit?.fault === "refused" ? null : (state.visit?.fault ?? null);
  return withVisit(
    {
      ...state,
      ended: null,
      wait: null,
      attempts: new Map(),
      firings: new Map(),
      baseline: state.baseline?.failedSetup ? null : state.baseline,
    },
    {
      request: null,
      fault,
      since: state.updatedAt,
      isWrittenOff: Boolean(state.visit?.outcome),
      ...NO_STRIKES,
      ...FULL_ALLOWANCE,
    },
  );
}
