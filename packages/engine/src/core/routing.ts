import { evaluate } from "@marcbachmann/cel-js";
import { END, type EventBody, type Route, type Step } from "../protocol/index.ts";
import { failure } from "./failure.ts";
import { hasUnheardMessages, type RunState, required, stepNamed } from "./state.ts";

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

function take(state: RunState, from: { step: string; outcome: string }, counter: string | null): EventBody {
  const name = `${from.step}.${from.outcome}`;
  const route = required(routeOf(stepNamed(state, from.step), from.outcome), `route for ${name}`);
  return follow(state, route, { name, counter });
}

export function enter(state: RunState, name: string, counter: string | null = null): EventBody {
  if (name === END) return { type: "run_completed" };
  const step = stepNamed(state, name);
  const facts = { mode: state.options.mode, review: state.options.review, verdict: state.proof?.verdict ?? "" };
  const isSkipped = "ask" in step && step.when !== undefined && !holds(step.when, facts);
  return isSkipped
    ? take(state, { step: name, outcome: "approved" }, counter)
    : { type: "step_entered", step: name, counter };
}

/** An unheard message outranks every route, so nothing is delivered over a person's word. */
export function leave(state: RunState, from: { step: string; outcome: string }): EventBody {
  if (hasUnheardMessages(state)) return enter(state, messageStep(state, stepNamed(state, from.step)));
  return take(state, from, null);
}
