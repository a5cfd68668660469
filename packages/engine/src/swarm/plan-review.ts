import type { RunState } from "../core/state.ts";
import { planFaults } from "../core/swarm/plan.ts";
import { parseModel } from "../models/index.ts";
import { findDestructive } from "../policy/index.ts";
import { messageOf, type PlanSubmission, Problem } from "../protocol/index.ts";
import { classNamed } from "../routing/settings.ts";

function modelFault(model: string | undefined): string[] {
  try {
    if (model !== undefined && !classNamed(model)) parseModel(model);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

/** Why a plan can't be a swarm's. The engine runs a unit's checks unasked, so they get the guard here. */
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

/** For a plan that a person has written or edited. */
export async function requireSoundPlan(state: RunState, plan: PlanSubmission, subject: string): Promise<void> {
  const faults = await faultsOfPlan(state, plan);
  if (faults.length > 0) throw new Problem("invalid_input", `${subject} can't be carried out. ${faults.join(" ")}`);
}
