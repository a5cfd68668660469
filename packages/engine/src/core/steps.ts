import { evaluate } from "@marcbachmann/cel-js";
import { END, type EventBody, type Route, type Step } from "../protocol/index.ts";
import { failure } from "./failure.ts";
import { hasUnheardMessages, type RunState, required, stepNamed } from "./state.ts";
import { unheardChanges } from "./swarm/mail.ts";
import { swarmOf, unitOf } from "./swarm/state.ts";

/** The names that a step's `when` may use. */
export interface Facts {
  mode: string;
  review: boolean;
  verdict: string;
}

export function holds(condition: string, facts: Facts): boolean {
  return evaluate(condition, { ...facts }) === true;
}

export function messageStep(state: RunState, step: Step): string {
  return step.on_message ?? state.workflow.on_message;
}

/** The last step at which a person reviews the change, if the workflow has one. */
export function reviewStep({ workflow }: RunState): string | null {
  return Object.entries(workflow.steps).findLast(([, step]) => "ask" in step && step.ask === "review")?.[0] ?? null;
}

function routeOf({ next }: Step, outcome: string): Route | undefined {
  return typeof next === "string" ? next : (next[outcome] ?? next.else);
}

function follow(state: RunState, route: Route, edge: { name: string; counter: string | null }): EventBody {
  if (typeof route === "string") return enter(state, route, edge.counter);
  if ("fail" in route) return failure(route.fail, route.message);
  const counter = route.counter ?? edge.name;
  const isSpent = (state.attempts.get(counter) ?? 0) >= route.times;
  return isSpent ? follow(state, route.after, edge) : enter(state, route.to, counter);
}

export function take(state: RunState, from: { step: string; outcome: string }, counter: string | null): EventBody {
  const name = `${from.step}.${from.outcome}`;
  const route = required(routeOf(stepNamed(state, from.step), from.outcome), `route for ${name}`);
  const detour = state.visit?.step === from.step ? state.visit.detour : null;
  if (!detour || typeof route === "string" || "fail" in route) return follow(state, route, { name, counter });
  return detour === "retry" ? enter(state, route.to) : follow(state, route.after, { name, counter });
}

/** A unit is not done while the person's words, or a change to an interface that it needs, have not reached it. */
function owesHearing(state: RunState): boolean {
  const unit = unitOf(state);
  if (!unit || unit.isSplit) return false;
  return hasUnheardMessages(state) || unheardChanges(swarmOf(state), unit).length > 0;
}

/** How a swarm delegates says whether its plan waits, where the task says so at all. */
function modeOf({ options, workflow }: RunState): string {
  const delegation = workflow.lane && options.swarm?.delegation;
  return delegation === "ask" ? "plan" : delegation === "auto" ? "execute" : options.mode;
}

export function enter(state: RunState, name: string, counter: string | null = null): EventBody {
  if (name === END) return owesHearing(state) ? enter(state, state.workflow.on_message) : { type: "run_completed" };
  const step = stepNamed(state, name);
  const review = state.options.review || Boolean(state.errand?.gates.length);
  const facts = { mode: modeOf(state), review, verdict: state.proof?.verdict ?? "" };
  const isSkipped = "ask" in step && step.when !== undefined && !holds(step.when, facts);
  return isSkipped
    ? take(state, { step: name, outcome: "approved" }, counter)
    : { type: "step_entered", step: name, counter };
}

/** An unheard message outranks every route, so nothing is delivered over a person's word. */
export function leave(state: RunState, from: { step: string; outcome: string }): EventBody {
  const step = stepNamed(state, from.step);
  if (hasUnheardMessages(state) && !state.lane) return enter(state, messageStep(state, step));
  if (state.visit?.detour === "retry" && "agent" in step) return enter(state, from.step);
  return take(state, from, null);
}
