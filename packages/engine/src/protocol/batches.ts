import { z } from "zod";
import { Proof } from "./proof.ts";
import { Priority } from "./reports.ts";
import { HttpUrl, Key, Line, TaskRequest, Text } from "./requests.ts";
import { Status, Task } from "./task.ts";
import { OnGuard } from "./tools.ts";

export const MAX_BATCH_TASKS = 1000;
export const MAX_BATCH_BYTES = 16 * 1024 * 1024;

const CallbackUrl = HttpUrl.max(2000).refine(
  (url) => !/^[^/]*\/\/[^/?#]*@|[\p{Cc}\p{Cs}]/u.test(url),
  "must hold no user name, password or control character. A receiver knows a callback by its signature",
);
const Label = Line.max(200);

/** Nobody watches a queued task, so it waits for nobody unless it is told to. */
export const BatchTaskRequest = TaskRequest.extend({
  mode: TaskRequest.shape.mode.unwrap().default("execute"),
  on_guard: OnGuard.default("deny"),
  ref: Label.optional().describe("Your own name for the task, unique in the batch."),
  after: z
    .union([Label, z.number().int().min(0)])
    .optional()
    .describe("An earlier task, by its ref or its place from 0. This one starts from that one's branch."),
  priority: Priority.optional().describe("Among your queued tasks, the highest goes first. Default: the batch's."),
});
export type BatchTaskRequest = z.infer<typeof BatchTaskRequest>;

export const BatchRequest = z.object({
  tasks: z.array(BatchTaskRequest).min(1).describe(`At most ${MAX_BATCH_TASKS}.`),
  title: Label.optional(),
  concurrency: z.number().int().min(1).max(MAX_BATCH_TASKS).optional().describe("The most tasks at work at once."),
  priority: Priority.default(0),
  callbackUrl: CallbackUrl.optional(),
});
export type BatchRequest = z.infer<typeof BatchRequest>;

export const BatchSummary = z.object({
  id: z.string(),
  title: z.string(),
  concurrency: z.number().nullable(),
  createdAt: z.number(),
  done: z.boolean().describe("Every task has ended, waits for a person, or is queued behind one that waits."),
  counts: z.partialRecord(Status, z.number()),
});
export type BatchSummary = z.infer<typeof BatchSummary>;

export const Batch = BatchSummary.extend({
  tokensUsed: z.number(),
  /** In US dollars. Null when any task's is unknown. */
  cost: z.number().nullable(),
  tasks: z.array(Task),
});
export type Batch = z.infer<typeof Batch>;

/** How a task stands, without its plan, its checks' output or its list of files. */
const BriefTask = Task.pick({
  id: true,
  name: true,
  title: true,
  ref: true,
  status: true,
  tokensUsed: true,
  cost: true,
  waiting: true,
  error: true,
}).extend({
  proof: Proof.pick({ verdict: true }).optional(),
  result: Task.shape.result.unwrap().pick({ branch: true, pullRequestUrl: true }).optional(),
});
export type BriefTask = z.infer<typeof BriefTask>;

/** A part of `Batch`, so parsing a whole one gives it. */
export const BriefBatch = Batch.extend({ tasks: z.array(BriefTask) });
export type BriefBatch = z.infer<typeof BriefBatch>;

/** The body of `/api/dream-build`, less its `authToken`. */
export const BuildRequest = z.object({
  jobId: Label.describe("Your own name for the job. A repeat gives the first task."),
  repo: Line.optional(),
  repoOwner: Label.optional(),
  repoName: Label.optional(),
  baseBranch: Line.optional(),
  specMarkdown: Text.describe("The task."),
  callbackUrl: CallbackUrl,
  budget: z.object({ maxTokens: z.number().int().positive().optional() }).optional(),
  anthropicKey: Key.optional(),
  priority: Priority.default(0),
});
export type BuildRequest = z.infer<typeof BuildRequest>;
