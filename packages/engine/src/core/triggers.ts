import { type EventOf, type Firing, firingSentence, type Trigger } from "../protocol/index.ts";
import type { Effect } from "./effects.ts";
import { taskError } from "./failure.ts";
import { withHooks } from "./hooks.ts";
import { giveUp } from "./interruption.ts";
import { currentStep, type RunState, withEntry, withVisit } from "./state.ts";

function keyOf({ protocol, index }: Firing): string {
  return `${protocol}:${index}`;
}

function armed(state: RunState, on: Trigger["on"]): { firing: Firing; seconds: number }[] {
  return (state.prepared?.protocols ?? []).flatMap(({ name, triggers }) =>
    triggers.flatMap((trigger, index) => {
      const firing = { protocol: name, index, on, action: trigger.action };
      const isSpent = trigger.action === "retry" && (state.firings.get(keyOf(firing)) ?? 0) >= trigger.times;
      return trigger.on === on && !isSpent ? { firing, seconds: trigger.seconds ?? 0 } : [];
    }),
  );
}

/** Retries come first. Once they are spent, no protocol's escalation hides another's abort. */
function rank({ action }: Firing): number {
  return ["notify", "retry", "abort", "escalate"].indexOf(action);
}

export function firingsFor(state: RunState, on: Exclude<Trigger["on"], "timeout">): Firing[] {
  const all = armed(state, on).map(({ firing }) => firing);
  const [deed] = all.filter(({ action }) => action !== "notify").sort((a, b) => rank(a) - rank(b));
  return all.filter((firing) => firing.action === "notify" || firing === deed);
}

export function timeoutTimer(state: RunState): Effect | null {
  const { visit } = state;
  const step = currentStep(state);
  const isAtWork = step && "agent" in step && visit?.outcome === null && !state.ended && !state.wait;
  if (!isAtWork) return null;
  const [next] = armed(state, "timeout")
    .filter(({ firing }) => !visit.noticed.includes(keyOf(firing)))
    .sort((a, b) => a.seconds - b.seconds || rank(a.firing) - rank(b.firing));
  if (!next) return null;
  const { firing, seconds } = next;
  const at = visit.since + seconds * 1000;
  return { kind: "timer", id: `timeout:${keyOf(firing)}:${at}`, at, event: { type: "trigger_fired", firing } };
}

export function recordFiring(before: RunState, { firing }: EventOf<"trigger_fired">): RunState {
  const { on, action } = firing;
  const key = keyOf(firing);
  const state = { ...before, firings: withEntry(before.firings, key, (before.firings.get(key) ?? 0) + 1) };
  if (action === "notify") return withVisit(state, { noticed: [...(state.visit?.noticed ?? []), key] });
  if (action === "abort") return withHooks(state, { failing: taskError("protocol_abort", firingSentence(firing)) });
  // It has chosen the policy by which the conflict is settled.
  if (on === "file_conflict") return state;
  if (action === "retry" || state.lane) return withVisit(on === "timeout" ? giveUp(state) : state, { detour: action });
  // Above the agent of a single task there is only the person.
  const message = `${firingSentence(firing)} Send a message with a hint, or resume the task to let it go on.`;
  return withHooks(state, { failing: taskError(on === "timeout" ? "stuck" : "proof_failed", message) });
}
