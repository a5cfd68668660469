import { z } from "zod";
import { BlobId } from "./blob-id.ts";
import { FileMode } from "./files.ts";

export const MAX_LOOP_AGENTS = 20;
export const MAX_LOOP_TOOLS = 20;
export const MAX_OPEN_TASKS = 100;
/** Of each agent's memory, and of its goals. */
export const MAX_NOTES = 50;
const MAX_LOOP_NOTE_CHARACTERS = 2000;
/** Of one call's input, as JSON. */
export const MAX_HAND_OFF_CHARACTERS = 20_000;
export const MAX_PROMPT_CHARACTERS = 50_000;

/** Only the agent that closes a loop has it. */
export const SIGN_OFF = "sign_off";

/** Of an agent, a tool or a parameter. Every provider takes these as a tool's name. */
export const LoopName = z
  .string()
  .regex(/^[A-Za-z][A-Za-z0-9_-]{0,63}$/, "use up to 64 letters, digits, - and _, starting with a letter");

export const ParamType = z.enum(["string", "number", "integer", "boolean", "array", "object"]);
export type ParamType = z.infer<typeof ParamType>;

export const LoopParam = z.strictObject({
  name: LoopName,
  type: ParamType,
  description: z.string().max(2000).optional(),
  /** Default: true. */
  required: z.boolean().optional(),
  enum: z.array(z.string().max(200)).min(1).max(100).optional(),
  /** What an array holds. Default: strings. */
  items: ParamType.exclude(["array"]).optional(),
});
export type LoopParam = z.infer<typeof LoopParam>;

/**
 * What a call does to the tasks. `plan` puts the titles in its array `tasks` in the place of all open ones.
 * `finish` marks the first open task done, and `fail` counts a failed iteration of it.
 */
export const TaskEffect = z.enum(["plan", "finish", "fail"]);
export type TaskEffect = z.infer<typeof TaskEffect>;

/** A call of one ends its agent's turn, and wakes the subscribers. */
export const LoopTool = z.strictObject({
  name: LoopName,
  description: z.string().max(2000).optional(),
  params: z.array(LoopParam).max(20),
  does: TaskEffect.optional(),
});
export type LoopTool = z.infer<typeof LoopTool>;

export const LoopAgent = z.strictObject({
  name: LoopName,
  /** `opus`, `sonnet`, `haiku`, a class of models, or `provider/model`. Default: the task's. */
  model: z.string().trim().min(1).max(300).optional(),
  /** `AGENT` for all of its calls, or `AGENT.TOOL` for one. */
  subscribesTo: z.array(z.string().max(200)).max(200),
  tools: z.array(LoopTool).max(MAX_LOOP_TOOLS),
  /** The text of a Liquid template, for its system prompt. */
  prompt: z.string().max(MAX_PROMPT_CHARACTERS).optional(),
  /** It gets the goal. Default: the first agent. */
  starts: z.boolean().optional(),
  /** It alone signs off. Default: the agent that the workflow's step names as `closer`. */
  closes: z.boolean().optional(),
  /** The outside agent that takes its turns. */
  executor: z.string().max(64).optional(),
});
export type LoopAgent = z.infer<typeof LoopAgent>;

export const LoopTeam = z.strictObject({
  name: z.string().min(1).max(200),
  agents: z.array(LoopAgent).min(1).max(MAX_LOOP_AGENTS),
});
export type LoopTeam = z.infer<typeof LoopTeam>;

/** The API takes a null field for an absent one, so what it gives out with nulls must be taken back without. */
function orNull<Schema extends z.ZodType>(schema: Schema): z.ZodDefault<z.ZodNullable<Schema>> {
  return schema.nullable().default(null as never);
}

export const LoopNote = z.string().trim().min(1).max(MAX_LOOP_NOTE_CHARACTERS);
const Count = z.number().int().min(0);

export const LoopTask = z.object({
  /** Tasks are worked on in the order of their ids. */
  id: Count,
  title: LoopNote,
  /** A `replaced` one was open when a new plan came, or when the loop was signed off. */
  status: z.enum(["open", "done", "replaced"]),
  failures: Count,
  /** The agent that added it, and then those that have had a turn on it. */
  agents: z.array(LoopName).min(1).max(MAX_LOOP_AGENTS),
});
export type LoopTask = z.infer<typeof LoopTask>;

/** Why the engine itself wakes an agent. */
export const Summons = z.enum([
  "goal",
  "refused",
  "task_stuck",
  "stalled",
  "turn_failed",
  "tasks_done",
  "message",
  "resumed",
]);
export type Summons = z.infer<typeof Summons>;

export const LoopInput = z.record(z.string(), z.json());
export type LoopInput = z.infer<typeof LoopInput>;

/** The `tasks` of a call that plans. */
export const PlannedTitles = z.array(LoopNote).min(1).max(MAX_OPEN_TASKS);

export function plannedTitles(input: LoopInput): string[] {
  return PlannedTitles.safeParse(input.tasks).data ?? [];
}

export const Interaction = z.object({
  id: Count,
  at: z.number(),
  /** Null for the engine, whose `tool` is a `Summons`. */
  from: orNull(LoopName),
  to: z.array(LoopName).max(MAX_LOOP_AGENTS),
  tool: LoopName,
  input: LoopInput,
});
export type Interaction = z.infer<typeof Interaction>;

/** One agent's whole state. */
export const AgentState = z.object({
  name: LoopName,
  model: orNull(z.string().max(300)),
  memory: z.array(LoopNote).max(MAX_NOTES),
  goals: z.array(z.string().max(100_000)).max(MAX_NOTES),
  /** Those that it added or has worked on. */
  tasks: z.array(LoopTask).max(1000),
  /** The latest that it sent or got. */
  interactions: z.array(Interaction).max(1000),
  /** The ids of the interactions that it has yet to act on. */
  unanswered: z.array(Count).max(1000),
  turns: Count,
});
export type AgentState = z.infer<typeof AgentState>;

const Change = z.object({ source: z.string(), type: z.enum(["added", "modified", "removed"]) });

/** One thing that has changed. `source` is the agent that changed it, or whose it is. */
const AgentChange = z.discriminatedUnion("kind", [
  Change.extend({ kind: z.literal("agent"), object: AgentState }),
  Change.extend({ kind: z.enum(["memory", "goal"]), object: z.string() }),
  Change.extend({ kind: z.literal("task"), object: LoopTask }),
  Change.extend({ kind: z.literal("interaction"), object: Interaction }),
]);
export type AgentChange = z.infer<typeof AgentChange>;

export const AgentChanges = z.object({
  changes: z.array(AgentChange),
  /** The whole state, after them, of each agent that they concern. */
  agents: z.record(z.string(), AgentState),
});
export type AgentChanges = z.infer<typeof AgentChanges>;

/** A change to an agent's state that is no hand-off. Memory and goals drop their oldest at the limit. */
export const LoopChange = z.discriminatedUnion("kind", [
  z.object({
    kind: z.enum(["add_memory", "remove_memory", "add_goal", "remove_goal"]),
    agent: LoopName,
    text: LoopNote,
  }),
  z.object({ kind: z.literal("add_task"), agent: LoopName, title: LoopNote }),
  z.object({
    kind: z.literal("update_task"),
    id: Count,
    title: LoopNote.optional(),
    status: LoopTask.shape.status.optional(),
  }),
  z.object({ kind: z.literal("remove_task"), id: Count }),
]);
export type LoopChange = z.infer<typeof LoopChange>;

/** Where a team stands. */
export const LoopProgress = z.object({
  agents: z.record(LoopName, AgentState),
  /** Who is to have a turn, the one at work first. */
  queue: z.array(LoopName).max(MAX_LOOP_AGENTS),
  handOffs: Count,
});
export type LoopProgress = z.infer<typeof LoopProgress>;

/** A changed file holds `text` where it is UTF-8, and else `base64`. A deleted one has no mode. */
export const SavedFile = z.object({
  path: z.string().min(1).max(4096),
  mode: orNull(FileMode),
  text: z.string().optional(),
  base64: z.base64().optional(),
});
export type SavedFile = z.infer<typeof SavedFile>;

export const LOOP_STATE_VERSION = 1;

/** All that a loop needs to go on elsewhere, as `.claude-looper/state.json` holds it. */
export const LoopSnapshot = z.object({
  version: z.literal(LOOP_STATE_VERSION),
  goal: z.string(),
  task: z.object({
    id: z.string(),
    name: z.string(),
    status: z.string(),
    tokensUsed: Count,
    cost: orNull(z.number()),
  }),
  ...LoopProgress.shape,
  /** What the person has said since the goal. */
  messages: z.array(z.string()),
  answers: z.array(z.object({ question: z.string(), answer: z.string() })).default([]),
  team: LoopTeam,
  base: z.object({ commit: orNull(BlobId), branch: orNull(z.string()) }),
  /** The task's options that hold when it goes on, such as its checks and its budget. */
  options: z.record(z.string(), z.json()),
  files: z.array(SavedFile),
});
export type LoopSnapshot = z.infer<typeof LoopSnapshot>;

export const LoopOptions = z.strictObject({
  team: z
    .union([z.string().min(1).max(200), LoopTeam])
    .optional()
    .describe("A workflow's name in the base commit's .claude-looper/configuration.json, or a whole team."),
  progress: LoopProgress.optional().describe("What the agents know at the start."),
});
export type LoopOptions = z.infer<typeof LoopOptions>;

export const LoopSummary = z.object({
  team: z.string(),
  /** The agent at work. */
  agent: z.string().nullable(),
  handOffs: z.number(),
  tasksDone: z.number(),
  tasksOpen: z.number(),
});
export type LoopSummary = z.infer<typeof LoopSummary>;
