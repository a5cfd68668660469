import { z } from "zod";
import { Effort } from "./conversation.ts";
import { LoopName } from "./loop.ts";
import { SkillPath } from "./skill-about.ts";
import { SubmitTool, WorkTool } from "./tools.ts";

/** The target that completes a run. */
export const END = "end";

export const Name = z
  .string()
  .regex(/^[a-z][a-z0-9_-]{0,63}$/, "use up to 64 lowercase letters, digits, - and _, starting with a letter");

const Failure = z.strictObject({ fail: z.enum(["proof_failed", "stuck", "execution_error"]), message: z.string() });

export type Route =
  | string
  | z.infer<typeof Failure>
  | {
      to: string;
      /** How often this edge may be taken before `after` is taken instead. */
      times: number;
      /** Edges that name the same counter share their attempts. */
      counter?: string;
      after: Route;
    };

const MOST_RUNGS = 8;

function routeOf(rungs: number): z.ZodType<Route> {
  if (rungs === 0) return z.union([Name, Failure]);
  const counted = { to: Name, times: z.number().int().min(0), counter: Name.optional(), after: routeOf(rungs - 1) };
  return z.union([Name, Failure, z.strictObject(counted)]);
}
const Route = routeOf(MOST_RUNGS);

const stepFields = {
  label: z.string(),
  progress: z.number().min(0).max(100),
  /** One target, or a route for each outcome, with `else` for the rest. */
  next: z.union([Name, z.record(z.string(), Route)]),
  /** The step that takes a person's message. Default: the workflow's own `on_message`. */
  on_message: Name.optional(),
};
const WorkingStatus = z.enum(["planning", "executing", "verifying"]);

/** Those that only a lane can take. */
export const UnitAction = z.enum(["preflight", "check", "integrate", "replan"]);
export const ActionName = z.enum(["prove", "deliver", "audit", "try_skill", ...UnitAction.options]);
export type ActionName = z.infer<typeof ActionName>;

/**
 * The agents of a team take turns until one signs off. `agent` is the file whose tools, limits and templates they all
 * start from, and `closer` the one that signs off where the team marks none.
 */
export const TeamStep = z.strictObject({
  ...stepFields,
  team: z.string().min(1).max(200),
  agent: Name,
  closer: LoopName.optional(),
  status: WorkingStatus,
});
export type TeamStep = z.infer<typeof TeamStep>;

const Ask = z.enum(["plan", "review", "help", "answers", "decisions"]);
export type Ask = z.infer<typeof Ask>;

export const Step = z.union([
  TeamStep,
  z.strictObject({ ...stepFields, agent: Name, status: WorkingStatus }),
  z.strictObject({ ...stepFields, action: ActionName, status: WorkingStatus }),
  /** `when` is a CEL condition. Where it is false, the step counts as approved. */
  z.strictObject({ ...stepFields, ask: Ask, when: z.string().optional() }),
  /** Takes each step of the plan through the lane of that name, as many at once as the plan allows. */
  z.strictObject({ ...stepFields, each: Name, status: WorkingStatus }),
]);
export type Step = z.infer<typeof Step>;

export const WorkflowFile = z.strictObject({
  start: Name,
  on_message: Name,
  steps: z.record(Name, Step),
});
export type WorkflowFile = z.infer<typeof WorkflowFile>;

/** What one unit goes through. `on_query` is the step that answers a question to the senior. */
export const LaneFile = WorkflowFile.extend({ on_query: Name.optional() });
export type LaneFile = z.infer<typeof LaneFile>;

/** Paths in a skill's folder, by the name that an agent knows each under. A last `*` stands for any ending. */
const FilesByName = z.record(z.string().min(1).max(200), SkillPath).optional();

export const AgentFrontMatter = z.strictObject({
  tools: z.array(WorkTool),
  submit: SubmitTool,
  /** The most tokens that the agent may write in one visit. */
  output_tokens: z.number().int().positive(),
  effort: Effort.nullable().default(null),
  /** Whether a later visit goes on with the same conversation. */
  remembers: z.boolean().default(false),
  /** A class of models, or one model as `provider/model`. */
  model: z.string().trim().min(1).max(300).optional(),
  /** The skills that it may use. `*` in a name stands for any characters. */
  skills: z.array(z.string()).max(200).default([]),
  /** Whether it gets the tools of MCP servers. */
  mcp: z.boolean().default(false),
  /** The outside agent that does its work. */
  executor: z.string().trim().min(1).max(64).optional(),
  /** The files that it is shown, and those that its sections replace or are added to. */
  reads: FilesByName,
  writes: FilesByName,
  appends: FilesByName,
  /** The pure skill that does its work. */
  method: Name.optional(),
});

/** `system` and `brief` are Liquid templates. The brief opens every visit. */
export const Agent = AgentFrontMatter.extend({ system: z.string(), brief: z.string() });
export type Agent = z.infer<typeof Agent>;

/** A workflow with its agents, as it is frozen into a run. */
export const Workflow = WorkflowFile.extend({
  name: Name,
  agents: z.record(Name, Agent),
  /** That of its `each` step. */
  lane: LaneFile.optional(),
  /** The text of each pure skill that an agent names, and where that came from. */
  methods: z.record(Name, z.object({ source: z.string(), text: z.string() })).optional(),
  /** Templates that an agent's own may include. */
  partials: z.record(z.string(), z.string()),
});
export type Workflow = z.infer<typeof Workflow>;

export function teamStepsOf({ steps }: WorkflowFile): TeamStep[] {
  return Object.values(steps).filter((step) => "team" in step);
}
