import { z } from "zod";
import { ImageType } from "./conversation.ts";
import { DeliveryChoice } from "./delivery.ts";
import { ExecutorChoice } from "./executors.ts";
import { TaskFilter } from "./history.ts";
import { HunkSeconds } from "./hunks.ts";
import { LoopName, LoopOptions, LoopSnapshot } from "./loop.ts";
import { ConnectableProvider } from "./providers.ts";
import { Checks } from "./reports.ts";
import { Routing } from "./routing.ts";
import { SkillOptions } from "./skill-about.ts";
import { OnGuard, PlanSubmission } from "./tools.ts";
import { SwarmOptions } from "./units.ts";
import { Name } from "./workflow.ts";

export const MAX_TEXT_CHARACTERS = 100_000;
export const MAX_IMAGES = 4;

export const Text = z
  .string()
  .max(MAX_TEXT_CHARACTERS)
  .refine((text) => text.trim() !== "", "must not be blank");
export const Line = z
  .string()
  .trim()
  .min(1)
  .max(4096)
  .refine((line) => !line.includes("\0"), "must not hold a NUL character");
const ShellLine = z.string().max(10_000);
export const Key = z
  .string()
  .trim()
  .regex(/^[\x21-\x7e]{1,4096}$/, "must be the key alone, with no spaces or line breaks in it");

const NamedFiles = z.array(Line).max(50);
const ImageUpload = z.object({ mediaType: ImageType, data: z.base64().min(1) });
export type ImageUpload = z.infer<typeof ImageUpload>;
const imageFields = { images: z.array(ImageUpload).max(MAX_IMAGES).optional().describe("Shown to the model.") };

const keyFields = {
  anthropic_key: Key.optional().describe("An Anthropic key for this task alone, which is never stored."),
  api_key: Key.optional().describe("The same, for any provider."),
};
const limitFields = {
  budget_limit: z.number().int().positive().optional().describe("The most tokens for the whole task."),
  max_cost: z.number().positive().optional().describe("The most US dollars for the whole task."),
};
const checkFields = {
  setup: ShellLine.optional().describe("The command that prepares a fresh checkout."),
  checks: Checks.optional().describe(
    "The commands that prove a change. Default: the repository's settings, else detected.",
  ),
};

/** A task's body without its key: the part that may be stored. */
export const TaskOptions = z.object({
  task: Text.describe("The instruction."),
  repo: Line.optional().describe(
    "An absolute path, a git URL, or owner/name on GitHub. Without it, the workspace is empty.",
  ),
  branch: Line.optional().describe("The branch, tag or commit to start from. Default: the repository's HEAD."),
  uncommitted: z.boolean().default(false).describe("Makes uncommitted work part of the change."),
  mode: z
    .enum(["plan", "execute"])
    .default("plan")
    .describe("plan waits for approval of the plan, and execute goes straight on."),
  review: z.boolean().default(false).describe("Waits for a person to review the diff before delivery."),
  files: NamedFiles.default([]).describe("Paths for the first prompt."),
  model: Line.optional().describe("As provider/model."),
  routing: Routing.optional().describe("Which model each agent gets, and where it goes when that one fails."),
  executor: ExecutorChoice.optional().describe(
    "The outside agent that does the work: one name for every agent, or a name for each, by the agent's name.",
  ),
  on_guard: OnGuard.default("ask").describe("What follows a destructive command."),
  workflow: Name.default("task").describe("task, quick, swarm, loop, skill, or one of your own."),
  swarm: SwarmOptions.optional().describe("For a workflow that splits the work among agents."),
  loop: LoopOptions.optional().describe("For a workflow in which a team takes turns."),
  skill: SkillOptions.optional().describe("For a workflow that builds a skill."),
  protocols: z
    .array(Line)
    .max(20)
    .optional()
    .describe("The names of the protocols that hold. Default: all of the repository's own."),
  agent_limits: z
    .record(LoopName, z.number().int().min(1000))
    .default({})
    .describe("The tokens that an agent may write in one visit, by the agent's name."),
  hunk_seconds: HunkSeconds.optional().describe(
    "While the task waits for review, spends this long on finding which hunks a test defends. Default: 0.",
  ),
  ...limitFields,
  ...checkFields,
});
export type TaskOptions = z.infer<typeof TaskOptions>;

export const TaskRequest = TaskOptions.extend({ ...keyFields, ...imageFields });
export type TaskRequest = z.infer<typeof TaskRequest>;

/** Goes on from a loop's snapshot. What is given here replaces the snapshot's own options. */
export const LoopRequest = z.object({
  snapshot: LoopSnapshot,
  repo: TaskOptions.shape.repo,
  model: TaskOptions.shape.model,
  review: z.boolean().optional(),
  on_guard: OnGuard.optional(),
  ...limitFields,
  ...checkFields,
  ...keyFields,
});
export type LoopRequest = z.infer<typeof LoopRequest>;

export const Answer = z.object({
  waitingId: z
    .string()
    .max(100)
    .optional()
    .describe("Has the answer refused if the task waits for something else by now."),
});
export type Answer = z.infer<typeof Answer>;

export const Approval = Answer.extend({
  plan: PlanSubmission.optional().describe("At a plan: the plan as you have edited it."),
  delivery: DeliveryChoice.optional().describe("At a review: how to deliver the change."),
  anyway: z.boolean().optional().describe("At a skill's questions: goes on with no further evaluation of the answers."),
});
export type Approval = z.infer<typeof Approval>;

export const Rejection = Answer.extend({ reason: z.string().max(MAX_TEXT_CHARACTERS).optional() });
export type Rejection = z.infer<typeof Rejection>;

export const Message = Answer.extend({
  text: Text,
  files: NamedFiles.optional().describe("Paths whose contents go with the message."),
  ...imageFields,
  later: z.boolean().optional().describe("Holds the message until the agent has finished what it is doing."),
});
export type Message = z.infer<typeof Message>;

/** What a person may correct when a task goes on. */
export const Corrections = z.object({ ...limitFields, ...checkFields });
export type Corrections = z.infer<typeof Corrections>;

export const Resumption = Answer.extend({ ...Corrections.shape, ...keyFields, model: Line.optional() });
export type Resumption = z.infer<typeof Resumption>;

export const ModelWish = z.object({ model: Line.describe("As provider/model."), ...keyFields });
export type ModelWish = z.infer<typeof ModelWish>;

export const Moment = z.object({
  seq: z.number().int().min(1).describe("A place in the task's log: a public event's id, without its last digit."),
});
export type Moment = z.infer<typeof Moment>;

export const Fork = Moment.extend({
  task: Text.optional().describe("Another instruction. Default: the same task, tried again from there."),
  ...ModelWish.partial().shape,
});
export type Fork = z.infer<typeof Fork>;

export const PageQuery = z.object({
  cursor: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});
export type PageQuery = z.infer<typeof PageQuery>;

export const TaskQuery = PageQuery.extend(TaskFilter.shape);
export type TaskQuery = z.infer<typeof TaskQuery>;

export const EventsEnd = z
  .enum(["ended", "waiting", "now"])
  .describe("When the stream closes: once the task has ended, also once it waits, or after the events so far.");
export type EventsEnd = z.infer<typeof EventsEnd>;

export const HttpUrl = z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" });

/** The form that adds a key, or a local model's URL. */
export const ProviderForm = z.object({
  provider: ConnectableProvider,
  key: Key.optional(),
  url: HttpUrl.max(2000).optional(),
  model: Line.optional(),
});
export type ProviderForm = z.infer<typeof ProviderForm>;

/** What a user may save: a provider's form, or a token for GitHub. */
export const ConnectionForm = ProviderForm.extend({ provider: z.enum([...ConnectableProvider.options, "github"]) });
export type ConnectionForm = z.infer<typeof ConnectionForm>;
