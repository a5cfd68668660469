import { faultsAmong, specsOf } from "../core/swarm/plan.ts";
import {
  type PlanSubmission,
  type Prepared,
  Problem,
  type TaskOptions,
  type Team,
  type Workflow,
} from "../protocol/index.ts";
import { readPlan } from "./plan.ts";
import { loadProtocols } from "./protocols.ts";
import { onShelf, type SavedText, type Shelf, take } from "./shelf.ts";
import { readTeam } from "./team.ts";

interface Task {
  options: TaskOptions;
  workflow: Workflow;
}

export type Saved = Pick<Prepared, "protocols" | "team" | "plan">;

/** Null for a name. Every file is a map, so its text has a colon. */
function inline(kind: "team" | "plan", given: string): SavedText | null {
  return /[:{\n]/.test(given.trim()) ? { name: "custom", label: `swarm.${kind}`, text: given } : null;
}

async function textOf(shelf: Shelf, kind: "team" | "plan", given: string): Promise<SavedText> {
  return inline(kind, given) ?? take(await onShelf(shelf, kind), { kind, name: given, asker: `swarm.${kind}` });
}

function workablePlan(saved: SavedText, options: TaskOptions): PlanSubmission {
  const plan = readPlan(saved);
  const faults = faultsAmong(specsOf(plan, options));
  if (faults.length > 0) throw new Problem("invalid_input", `${saved.label} can't be carried out. ${faults.join(" ")}`);
  return plan;
}

async function loadTeam(shelf: Shelf, { swarm = {} }: TaskOptions): Promise<Team> {
  const team = readTeam(await textOf(shelf, "team", swarm.team ?? "default"));
  const { max_agents = team.max_agents, conflicts = team.conflicts, lock_seconds = team.lock_seconds } = swarm;
  return { ...team, max_agents, conflicts, lock_seconds };
}

/** All that can be judged of `swarm` before the repository is read. */
export function checkSwarmOptions({ options, workflow }: Task): void {
  const { swarm } = options;
  if (!swarm) return;
  if (!workflow.lane) {
    throw new Problem(
      "invalid_input",
      `swarm is for a workflow that splits the work among agents, and "${workflow.name}" does not. Set workflow to "swarm", or leave swarm out.`,
    );
  }
  const team = swarm.team && inline("team", swarm.team);
  if (team) readTeam(team);
  const plan = swarm.plan && inline("plan", swarm.plan);
  if (plan) workablePlan(plan, options);
}

/** What is frozen into a task. Throws `invalid_input`. */
export async function loadSaved(shelf: Shelf, { options, workflow }: Task): Promise<Saved> {
  const protocols = await loadProtocols(shelf, options.protocols);
  const plan = workflow.lane && options.swarm?.plan;
  return {
    ...(protocols.length > 0 && { protocols }),
    ...(workflow.lane && { team: await loadTeam(shelf, options) }),
    ...(plan && { plan: workablePlan(await textOf(shelf, "plan", plan), options) }),
  };
}
