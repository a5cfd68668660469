import { buildsSkill } from "../core/skill-build.ts";
import { holds } from "../core/steps.ts";
import {
  type ActionName,
  type Agent,
  ConflictPolicy,
  END,
  type LaneFile,
  messageOf,
  type Route,
  type Step,
  teamStepsOf,
  UnitAction,
  Verdict,
  type Workflow,
} from "../protocol/index.ts";

/** How a step can end, by its agent's submit tool, its action, or what it asks. */
const OUTCOMES: Record<Agent["submit"] | ActionName | "ask" | "answers" | "each", string[]> = {
  submit_plan: ["planned"],
  submit_work: ["done"],
  submit_review: ["approved", "rejected"],
  submit_verdict: ["verified", "refuted"],
  sign_off: ["signed_off"],
  submit_idea: ["done"],
  submit_spec: ["done"],
  submit_backlog: ["done"],
  submit_research: ["done"],
  submit_qa: ["done"],
  submit_decision: ["done"],
  submit_sections: ["done", "unready", "settled"],
  try_skill: ["passed", "failed", "failed_by_hand"],
  answers: ["approved", "overruled"],
  audit: ["sound", "regressed"],
  prove: [...Verdict.options, "still_failing"],
  deliver: ["delivered", "unproven"],
  preflight: ["ready", "rejected"],
  check: ["passed", "failed"],
  integrate: ["merged", "failed", ...ConflictPolicy.options],
  replan: ["revised", "split", "invalid"],
  ask: ["approved"],
  each: ["done", "unassigned", "invalid"],
};

/** A workflow's own steps, or in their place those of its lane. */
type Chart = Workflow & { isLane: boolean };

function outcomesOf({ agents, isLane }: Chart, step: Step): string[] | null {
  if ("ask" in step && step.ask === "answers") return OUTCOMES.answers;
  if (!("agent" in step)) return OUTCOMES["action" in step ? step.action : "each" in step ? "each" : "ask"];
  const submit = agents[step.agent]?.submit;
  return submit ? [...OUTCOMES[submit], ...(isLane ? ["failed"] : [])] : null;
}

function placeFaults({ isLane, agents }: Chart, step: Step): string[] {
  if ("team" in step && (agents[step.agent]?.submit ?? "sign_off") !== "sign_off")
    return [`has a team, so the submit tool of "${step.agent}" must be sign_off`];
  if ("team" in step && isLane) return ["is of a kind that a lane can't have"];
  if ("agent" in step) return [];
  const isOfBuild =
    "action" in step ? step.action === "try_skill" : "ask" in step && ["answers", "decisions"].includes(step.ask);
  if (isOfBuild && !buildsSkill({ agents })) return ["belongs to a skill build, so an agent must have submit_sections"];
  const isOfLane = "action" in step ? UnitAction.safeParse(step.action).success : "ask" in step && step.ask === "help";
  if (isOfLane === isLane) return [];
  return [isLane ? "is of a kind that a lane can't have" : "is of a kind that only a lane can have"];
}

function outcomeFaults(workflow: Chart, step: Step): string[] {
  const outcomes = outcomesOf(workflow, step);
  if (typeof step.next === "string" || !outcomes) return [];
  const routed = Object.keys(step.next);
  const unrouted = routed.includes("else") ? [] : outcomes.filter((outcome) => !routed.includes(outcome));
  const unknown = routed.filter((outcome) => outcome !== "else" && !outcomes.includes(outcome));
  return [
    ...unrouted.map((outcome) => `has no route for the outcome "${outcome}". Add one under next, or an else`),
    ...unknown.map((outcome) => `never ends with "${outcome}". Its outcomes are: ${outcomes.join(", ")}`),
  ];
}

function targetsOf(route: Route): string[] {
  if (typeof route === "string") return [route];
  return "fail" in route ? [] : [route.to, ...targetsOf(route.after)];
}

function nextSteps({ next }: Step): string[] {
  return typeof next === "string" ? [next] : Object.values(next).flatMap(targetsOf);
}

/** A ring of steps that can all be skipped would be gone round for ever, with nothing done. */
function isInSkippableRing({ steps }: Workflow, name: string): boolean {
  const reached = new Set([name]);
  for (const from of reached) {
    const step = steps[from];
    if (!step || !("when" in step)) continue;
    if (nextSteps(step).includes(name)) return true;
    for (const target of nextSteps(step)) reached.add(target);
  }
  return false;
}

function stepFaults(workflow: Chart, name: string, step: Step): string[] {
  const faults = nextSteps(step)
    .filter((target) => target !== END && !Object.hasOwn(workflow.steps, target))
    .map((target) => `leads to "${target}", which is no step. Name a step, or "${END}"`);
  faults.push(...outcomeFaults(workflow, step), ...placeFaults(workflow, step));
  if (name === END) faults.push("has the name that completes a task. Rename it");
  if ("agent" in step && !Object.hasOwn(workflow.agents, step.agent)) {
    faults.push(`names an agent that has no file. Add prompts/agents/${step.agent}.md`);
  }
  const listenerName = step.on_message ?? workflow.on_message;
  const listener = workflow.steps[listenerName];
  if (!listener || !("agent" in listener) || (listener.on_message ?? workflow.on_message) !== listenerName) {
    faults.push(`sends messages to "${listenerName}". Set on_message to an agent step whose on_message is itself`);
  }
  if (isInSkippableRing(workflow, name)) faults.push("leads back to itself through steps that can all be skipped");
  try {
    if ("ask" in step && step.when !== undefined) holds(step.when, { mode: "", review: false, verdict: "" });
  } catch (error) {
    faults.push(`has a condition that is not CEL over mode, review and verdict: ${messageOf(error)}`);
  }
  return faults.map((fault) => `The ${workflow.isLane ? "lane's " : ""}step "${name}" ${fault}.`);
}

function chartFaults(workflow: Chart): string[] {
  const start = Object.hasOwn(workflow.steps, workflow.start)
    ? []
    : [`It starts at "${workflow.start}", which is no step.`];
  return [...start, ...Object.entries(workflow.steps).flatMap(([name, step]) => stepFaults(workflow, name, step))];
}

function laneFaults(workflow: Workflow, lane: LaneFile): string[] {
  const { steps, start, on_query } = lane;
  const first = steps[start];
  const senior = on_query === undefined ? null : steps[on_query];
  const answers = senior === null || (senior && "agent" in senior && senior.next === END);
  return [
    ...chartFaults({ ...workflow, ...lane, isLane: true }),
    ...(first && "action" in first && first.action === "preflight" ? [] : ["Its lane must start with a preflight."]),
    ...(answers ? [] : [`Its lane's on_query must name an agent step whose next is "${END}".`]),
  ];
}

/** What the schema can't see. Found when a task starts, rather than when it gets that far. */
export function workflowFaults(workflow: Workflow): string[] {
  const groups = teamStepsOf(workflow).length + (workflow.lane ? 1 : 0);
  return [
    ...(groups > 1 ? ["It may have one team step or one each step, and has more."] : []),
    ...chartFaults({ ...workflow, isLane: false }),
    ...(workflow.lane ? laneFaults(workflow, workflow.lane) : []),
  ];
}
