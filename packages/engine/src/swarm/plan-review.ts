import type { RunState } from "../core/state.ts";
import { planFaults } from "../core/swarm/plan.ts";
import { parseModel } from "../models/index.ts";
import { findDestructive } from "../policy/index.ts";
import { messageOf, type PlanSubmission, Problem } from "../protocol/index.ts";
import { classNamed } from "../routing/settings.ts";

/** A plan is no setting, so it can't send the person's code to a provider that they have not chosen for the task. */
function modelFault({ model: own }: RunState, model: string | undefined): string[] {
  if (model === undefined || classNamed(model)) return [];
  try {
    if (parseModel(model).provider === own.ref.provider) return [];
    return [`${model} is another provider's. Name a class, or one of ${own.ref.provider}'s models.`];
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
    ...plan.steps.flatMap(({ model }) => modelFault(state, model)),
    ...harms.flatMap((harm) => harm?.reason ?? []),
  ];
}

/** For a plan that a person has written or edited. */
export async function requireSoundPlan(state: RunState, plan: PlanSubmission, subject: string): Promise<void> {
  const faults = await faultsOfPlan(state, plan);
  if (faults.length > 0) throw new Problem("invalid_input", `${subject} can't be carried out. ${faults.join(" ")}`);
}
