import { type EventOf, type HookPoint, hookSentence, type TaskError } from "../protocol/index.ts";
import { taskError } from "./failure.ts";
import { currentProof } from "./proof-state.ts";
import { asPlan, withCall } from "./reduce-agent.ts";
import { currentStep, hasUnheardMessages, type OwedPoint, type RunState, withVisit } from "./state.ts";

/** The hooks that run as an effect of their own. The others run inside a tool call or a model call. */
export type HookMoment = { point: OwedPoint | "task:complete" } | { point: "task:error"; error: TaskError };

export function isHooked({ hooks, prepared, lane }: RunState, point: HookPoint): boolean {
  // The points between steps are the run's. A lane has only the hooks around its calls.
  if (lane) return false;
  return hooks.points.includes(point) || (prepared?.settings.hooks?.some(({ on }) => on === point) ?? false);
}

/** Never at a step that asks, whose status would say that the run waits while it does not. */
function isRipe(state: RunState, point: OwedPoint): boolean {
  const step = currentStep(state);
  switch (point) {
    case "task:received":
      return !step || !("ask" in step);
    case "task:approved":
      return step !== null && ("agent" in step || "each" in step) && step.status !== "planning";
    case "test:complete": {
      // A person who writes after an abort wants the change put right, not judged again as it is.
      // An action that has no outcome yet goes on despite a message, though, and it may be the delivery.
      const isLeaving = hasUnheardMessages(state) && Boolean(state.visit?.outcome);
      return step !== null && "action" in step && currentProof(state) !== null && !isLeaving;
    }
  }
}

/** A point stays owed until its hooks have let the run go on, so reopening a task never gets around them. */
export function duePoint(state: RunState): OwedPoint | undefined {
  return state.hooks.owed.find((point) => isHooked(state, point) && isRipe(state, point));
}

export function withHooks(state: RunState, change: Partial<RunState["hooks"]>): RunState {
  return { ...state, hooks: { ...state.hooks, ...change } };
}

export function owe(state: RunState, point: OwedPoint): RunState {
  return state.hooks.owed.includes(point) ? state : withHooks(state, { owed: [...state.hooks.owed, point] });
}

/** A hook that is installed later must not run for a moment that has gone by. */
export function passUnhooked(state: RunState): RunState {
  return withHooks(state, { owed: state.hooks.owed.filter((point) => !isRipe(state, point)) });
}

export function recordHookReport(state: RunState, { report }: EventOf<"hook_ran">): RunState {
  if (report.outcome !== "aborted") return state;
  const message = report.source === "builtin" ? report.message : hookSentence(report);
  return withHooks(state, { failing: taskError("hook_abort", message) });
}

export function recordPassing(state: RunState, { point, change }: EventOf<"hooks_passed">): RunState {
  const { task, plan, summary, arguments: input } = change;
  if (point === "step:before")
    return withCall(state, input === undefined ? { hooks: "passed" } : { hooks: "changed", arguments: input });
  return {
    ...withHooks(state, { owed: state.hooks.owed.filter((owed) => owed !== point) }),
    ...(task !== undefined && { options: { ...state.options, task } }),
    ...(plan && { plan: asPlan(plan, state.plan?.estimatedCost) }),
    ...(summary !== undefined && { work: { claims: [], ...state.work, summary } }),
  };
}

/** While hooks run after an action, its outcome is not yet acted on, and a person's edit outdates it. */
export function redoAction(state: RunState): RunState {
  const step = currentStep(state);
  return !state.ended && step && "action" in step ? withVisit(state, { outcome: null }) : state;
}
