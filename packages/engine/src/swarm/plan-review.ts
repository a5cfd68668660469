import type { RunState } from "../core/state.ts";
import { planFaults } from "../core/swarm/plan.ts";
import { parseModel } from "../models/index.ts";
import { findDestructive } from "../policy/index.ts";
import { messageOf, type PlanSubmission } from "../protocol/index.ts";
import { classNamed } from "../routing/settings.ts";

function modelFault(model: string | undefined): string[] {
  try {
    if (model !== undefined && !classNamed(model)) parseModel(model);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

/** Why a model's plan goes back to it. The engine runs a unit's checks unasked, so they get the guard here. */
export async function faultsOfPlan(state: RunState, plan: PlanSubmission): Promise<string[]> {
  if (!state.workflow.lane) return [];
  const rules = { root: "/", baseBranch: state.prepared?.base.branch ?? null, isIgnored: async () => false };
  const commands = plan.steps.flatMap(({ checks = [] }) => checks);
  const harms = await Promise.all(commands.map((command) => findDestructive(command, rules)));
  return [
    ...planFaults(state, plan),
    ...plan.steps.flatMap(({ model }) => modelFault(model)),
    ...harms.flatMap((harm) => harm?.reason ?? []),
  ];
}
