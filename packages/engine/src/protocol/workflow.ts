import { z } from "zod";
import { Effort } from "./conversation.ts";
import { SubmitTool, WorkTool } from "./tools.ts";

/** The target that completes a run. */
export const END = "end";

export const Name = z
  .string()
  .regex(/^[a-z][a-z0-9_-]{0,63}$/, "use up to 64 lowercase letters, digits, - and _, starting with a letter");

const Failure = z.strictObject({ fail: z.enum(["proof_failed", "stuck", "execution_error"]), message: z.string() });

const Route = z.union([
  Name,
  Failure,
  z.strictObject({
    to: Name,
    /** How often this edge may be taken before `after` is taken instead. */
    times: z.number().int().min(0),
    /** Edges that name the same counter share their attempts. */
    counter: Name.optional(),
    after: z.union([Name, Failure]),
  }),
]);
export type Route = z.infer<typeof Route>;

const stepFields = {
  label: z.string(),
  progress: z.number().min(0).max(100),
  /** One target, or a route for each outcome, with `else` for the rest. */
  next: z.union([Name, z.record(z.string(), Route)]),
  /** The step that takes a person's message. Default: the workflow's own `on_message`. */
  on_message: Name.optional(),
};
const WorkingStatus = z.enum(["planning", "executing", "verifying"]);

export const ActionName = z.enum(["prove", "deliver"]);
export type ActionName = z.infer<typeof ActionName>;

export const Step = z.union([
  z.strictObject({ ...stepFields, agent: Name, status: WorkingStatus }),
  z.strictObject({ ...stepFields, action: ActionName, status: WorkingStatus }),
  /** `when` is a CEL condition. Where it is false, the step counts as approved. */
  z.strictObject({ ...stepFields, ask: z.enum(["plan", "review"]), when: z.string().optional() }),
]);
export type Step = z.infer<typeof Step>;

export const WorkflowFile = z.strictObject({
  start: Name,
  on_message: Name,
  steps: z.record(Name, Step),
});
export type WorkflowFile = z.infer<typeof WorkflowFile>;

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
});

/** `system` and `brief` are Liquid templates. The brief opens every visit. */
export const Agent = AgentFrontMatter.extend({ system: z.string(), brief: z.string() });
export type Agent = z.infer<typeof Agent>;

/** A workflow with its agents, as it is frozen into a run. */
export const Workflow = WorkflowFile.extend({
  name: Name,
  agents: z.record(Name, Agent),
  /** Templates that an agent's own may include. */
  partials: z.record(z.string(), z.string()),
});
export type Workflow = z.infer<typeof Workflow>;
