import { currentAgent, type RunState } from "../core/state.ts";
import { parseModel } from "../models/index.ts";
import type { ModelClass, ModelRef, Routing, RoutingPolicy } from "../protocol/index.ts";
import { classNamed } from "./settings.ts";

/** What the settings ask for one agent. */
export interface Wishes {
  policy: RoutingPolicy;
  modelClass: ModelClass;
  /** Null leaves the class to be filled by the models' abilities. */
  named: ModelRef[] | null;
  /** Null for the other connected providers. */
  fallbacks: ModelRef[] | null;
}

/** The nearest setting counts: the task's, the repository's, the operator's, and last the agent's own file. */
export function wishesOf(state: RunState, farther: { repository: Routing; operator: Routing }): Wishes {
  const { routing: own = {}, model: asked } = state.options;
  const all = [own, farther.repository, farther.operator];
  const isPinned = state.isModelChanged || state.model.pinned;
  // Whoever names a model means that one, unless the same request says more.
  const heeded = isPinned ? [] : asked ? [own] : all;
  const nearest = <Value>(read: (routing: Routing) => Value | undefined): Value | undefined =>
    heeded.map(read).find((value) => value !== undefined);

  const agent = currentAgent(state);
  const usualClass = classNamed(agent.model ?? "coding");
  const wish =
    nearest(({ agents = {} }) => (Object.hasOwn(agents, agent.name) ? agents[agent.name] : undefined)) ??
    (isPinned || asked ? usualClass : agent.model);
  const modelClass = classNamed(wish ?? "") ?? usualClass ?? "coding";
  const named = wish && !classNamed(wish) ? [wish] : nearest((routing) => routing[modelClass]);
  return {
    policy: nearest(({ policy }) => policy) ?? "fallback",
    modelClass,
    named: named?.length ? named.map(parseModel) : null,
    fallbacks: all.find(({ fallbacks }) => fallbacks)?.fallbacks?.map(parseModel) ?? null,
  };
}
