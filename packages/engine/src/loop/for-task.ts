import { treeSource } from "../context/authored/source.ts";
import type { BaseTree } from "../ports/workspace.ts";
import {
  type LoopTeam,
  Problem,
  type TaskOptions,
  type TeamStep,
  teamStepsOf,
  type Workflow,
} from "../protocol/index.ts";
import { readBuiltIn } from "./built-in.ts";
import { teamFaults } from "./team-faults.ts";
import { readLoopTeam } from "./team-file.ts";

interface Task {
  options: TaskOptions;
  workflow: Workflow;
}

/** Agents are told apart by name, so a member may not share one with another step's agent. */
function requireSound(team: LoopTeam, { workflow, options }: Task, step: TeamStep): void {
  const names = team.agents.map(({ name }) => name);
  const others = Object.keys(workflow.agents).filter((name) => name !== step.agent);
  const executors = typeof options.executor === "object" ? options.executor : {};
  const addressed = Object.keys({ ...options.agent_limits, ...options.routing?.agents, ...executors });
  const faults = [
    ...teamFaults(team, step.closer).map(({ message }) => message),
    ...names
      .filter((name) => others.includes(name))
      .map((name) => `The workflow ${workflow.name} has an agent "${name}" of its own. Rename the team's.`),
    ...addressed
      .filter((name) => !names.includes(name) && !others.includes(name))
      .map((name) => `The task has settings for "${name}", but the agents are: ${[...names, ...others].join(", ")}.`),
  ];
  if (faults.length > 0) throw new Problem("invalid_input", `The team ${team.name} can't run. ${faults.join(" ")}`);
}

/** All that can be judged of `loop` before the repository is read. */
export function checkLoopOptions(task: Task): void {
  const [step] = teamStepsOf(task.workflow);
  const { loop } = task.options;
  if (loop && !step) {
    throw new Problem(
      "invalid_input",
      `loop is for a workflow with a team, and "${task.workflow.name}" has none. Set workflow to "loop", or leave loop out.`,
    );
  }
  if (step && typeof loop?.team === "object") requireSound(loop.team, task, step);
}

function withMarks({ name, agents }: LoopTeam, { closer }: TeamStep): LoopTeam {
  const starter = agents.find(({ starts }) => starts) ?? agents[0];
  const closing =
    agents.find(({ closes }) => closes) ?? agents.find((agent) => agent.name.toLowerCase() === closer?.toLowerCase());
  const marked = agents.map((agent) => ({
    ...agent,
    ...(agent === starter && { starts: true }),
    ...(agent === closing && { closes: true }),
  }));
  return { name, agents: marked };
}

async function teamNamed(name: string, tree: BaseTree, { closer }: TeamStep): Promise<LoopTeam> {
  const source = treeSource(tree);
  const wish = { workflow: name, closer };
  const team =
    (await readLoopTeam({ ...wish, read: (path) => source.read(`.claude-looper/${path}`) })) ??
    (await readLoopTeam({ ...wish, read: readBuiltIn }));
  if (!team) throw new Error("The built-in team is missing.");
  return team;
}

/** The team that is frozen into a task, if its workflow has one. Throws `invalid_input`. */
export async function loadLoopTeam(tree: BaseTree, task: Task): Promise<{ loop?: LoopTeam }> {
  const [step] = teamStepsOf(task.workflow);
  if (!step) return {};
  const wish = task.options.loop?.team ?? step.team;
  const team = typeof wish === "string" ? await teamNamed(wish, tree, step) : wish;
  requireSound(team, task, step);
  return { loop: withMarks(team, step) };
}
