import {
  type Agent,
  type EventOf,
  type SkillAbout,
  type SkillBuild,
  type SkillEvidence,
  type TaskOptions,
  WORKING_FILES,
  type Workflow,
} from "../protocol/index.ts";
import type { RunState } from "./state.ts";

/** What a run that builds a skill has beside its files. */
export interface SkillWork {
  about: SkillAbout & { name: string };
  /** The place of the furthest step that has been reached, in the workflow's own order. */
  furthest: number;
  /** Whether the evaluation is of the questions as they are now. */
  isEvaluated: boolean;
  evidence: SkillEvidence | null;
}

export function buildsSkill({ agents }: Pick<Workflow, "agents">): boolean {
  return Object.values(agents).some(({ submit }) => submit === "submit_sections");
}

export function startSkillWork({ skill }: TaskOptions): SkillWork | null {
  if (skill?.name === undefined) return null;
  const { from: _from, repo: _repo, name, ...about } = skill;
  return { about: { name, ...about }, furthest: -1, isEvaluated: false, evidence: null };
}

export function withSkill(state: RunState, change: Partial<SkillWork>): RunState {
  return state.skill ? { ...state, skill: { ...state.skill, ...change } } : state;
}

export function reachStep(state: RunState, step: string): RunState {
  if (!state.skill) return state;
  const furthest = Math.max(state.skill.furthest, Object.keys(state.workflow.steps).indexOf(step));
  return withSkill(state, { furthest });
}

export function recordSections(state: RunState, { paths, summary }: EventOf<"sections_written">): RunState {
  const isEvaluated =
    paths.includes(WORKING_FILES.evaluation) ||
    (state.skill?.isEvaluated && !paths.includes(WORKING_FILES.clarifications));
  return withSkill({ ...state, work: { summary, claims: [] } }, { isEvaluated });
}

export function evidenceSummary({ passed, faults, trials }: SkillEvidence): string {
  const share = (usesSkill: boolean): string => {
    const some = trials.filter((trial) => trial.usesSkill === usesSkill);
    return `${some.filter(({ holds }) => holds).length} of ${some.length}`;
  };
  if (faults.length > 0) return `The skill does not pass. ${faults.join(" ")}`;
  const picks = `It is picked for ${share(true)} of its prompts, and left alone for ${share(false)} others.`;
  return `The skill ${passed ? "passes, and keeps" : "does not pass, though it keeps"} the format's rules. ${picks}`;
}

export function skillSteps({ workflow, visit, ended, skill }: RunState): SkillBuild["steps"] {
  const steps = Object.entries(workflow.steps);
  const current = steps.findIndex(([name]) => name === visit?.step);
  return steps.map(([name, { label }], place) => {
    if (place === current) return { name, label, status: ended === "complete" ? "done" : "current" };
    return { name, label, status: place < current ? "done" : place <= (skill?.furthest ?? -1) ? "stale" : "pending" };
  });
}

/** A pattern that ends in `*` stands for any path that begins as it does. */
export function fitsPattern(path: string, pattern: string): boolean {
  return pattern.endsWith("*") ? path.startsWith(pattern.slice(0, -1)) : path === pattern;
}

/** Whether only steps that are now stale have written a file. */
export function isStaleFile(state: RunState, path: string): boolean {
  const { steps, agents } = state.workflow;
  const writes = (agent: Agent | undefined): boolean =>
    Object.values(agent?.writes ?? {}).some((pattern) => fitsPattern(path, pattern));
  const first = skillSteps(state).find(({ name }) => {
    const step = steps[name];
    return step && "agent" in step && writes(agents[step.agent]);
  });
  return first?.status === "stale";
}
