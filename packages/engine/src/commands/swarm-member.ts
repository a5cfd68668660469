import type { RunState } from "../core/state.ts";
import type { Swarm, Unit } from "../core/swarm/state.ts";
import { Problem } from "../protocol/index.ts";

/** A unit, with what it belongs to. */
export interface Member {
  run: RunState;
  swarm: Swarm;
  unit: Unit;
}

export function memberOf(run: RunState, agent: string): Member {
  const { swarm } = run;
  if (!swarm) {
    throw new Problem("not_found", "The task has no agents to name. Only a swarm has, once its plan is approved.");
  }
  const unit = swarm.units.get(agent);
  if (unit) return { run, swarm, unit };
  throw new Problem("not_found", `The task has no such agent. Name one of: ${[...swarm.units.keys()].join(", ")}.`);
}
