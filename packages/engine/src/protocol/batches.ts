import { z } from "zod";
import { HttpUrl, Key, Line, TaskRequest, Text } from "./requests.ts";
import { Status, Task } from "./task.ts";
import { OnGuard } from "./tools.ts";

export const MAX_BATCH_TASKS = 1000;

const Priority = z.number().int().min(-1000).max(1000);
const CallbackUrl = HttpUrl.max(2000).refine(
  (url) => !/^[^/]*\/\/[^/?#]*@|[\p{Cc}\p{Cs}]/u.test(url),
  "must hold no user name, password or control character. A receiver knows a callback by its signature",
);
const Label = Line.max(200);

/** Nobody watches a queued task, so it waits for nobody unless it is told to. */
export const BatchTaskRequest = TaskRequest.extend({
  mode: TaskRequest.shape.mode.unwrap().default("execute"),
  on_guard: OnGuard.default("deny"),
  /** The caller's own name for the task, unique in the batch. */
  ref: Label.optional(),
  /** An earlier task, by its `ref` or its place from 0. This one starts from that one's branch. */
  after: z.union([Label, z.number().int().min(0)]).optional(),
  /** Among one user's queued tasks, the highest goes first. Default: the batch's. */
  priority: Priority.optional(),
});
export type BatchTaskRequest = z.infer<typeof BatchTaskRequest>;

export const BatchRequest = z.object({
  tasks: z.array(BatchTaskRequest).min(1).describe(`At most ${MAX_BATCH_TASKS}.`),
  title: Label.optional(),
  concurrency: z.number().int().min(1).max(MAX_BATCH_TASKS).optional(),
  priority: Priority.default(0),
  callbackUrl: CallbackUrl.optional(),
});
export type BatchRequest = z.infer<typeof BatchRequest>;

export const BatchSummary = z.object({
  id: z.string(),
  title: z.string(),
  concurrency: z.number().nullable(),
  createdAt: z.number(),
  /** Nothing more happens without a person: every task has ended, waits, or is queued behind one that waits. */
  done: z.boolean(),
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

/** The body of `/api/dream-build`, less its `authToken`. */
export const BuildRequest = z.object({
  jobId: Label,
  repo: Line.optional(),
  repoOwner: Label.optional(),
  repoName: Label.optional(),
  baseBranch: Line.optional(),
  specMarkdown: Text,
  callbackUrl: CallbackUrl,
  budget: z.object({ maxTokens: z.number().int().positive().optional() }).optional(),
  anthropicKey: Key.optional(),
  priority: Priority.default(0),
});
export type BuildRequest = z.infer<typeof BuildRequest>;
