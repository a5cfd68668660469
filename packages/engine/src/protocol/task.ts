import { z } from "zod";
import { SandboxKind } from "./files.ts";
import { LoopSummary } from "./loop.ts";
import { Proof } from "./proof.ts";
import { SwarmSummary } from "./swarm.ts";
import { PlanSubmission } from "./tools.ts";

export const Status = z.enum([
  "queued",
  "planning",
  "awaiting_approval",
  "executing",
  "verifying",
  "awaiting_review",
  "awaiting_input",
  "complete",
  "error",
  "cancelled",
]);
export type Status = z.infer<typeof Status>;

export function hasEnded(status: Status): boolean {
  return status === "complete" || status === "error" || status === "cancelled";
}

export function waitsForPerson(status: Status): boolean {
  return status.startsWith("awaiting_");
}

/** Nothing more happens to it without a person. */
export function isAtRest(status: Status): boolean {
  return hasEnded(status) || waitsForPerson(status);
}

export const Wait = z.discriminatedUnion("kind", [
  /** With `form`, this and a question are a skill build's, and the person answers in its files. */
  z.object({ kind: z.literal("plan"), form: z.literal("decisions").optional() }),
  /** `gates` are the reasons for which a project lets no such change pass without a person. */
  z.object({ kind: z.literal("review"), gates: z.array(z.string()).optional() }),
  /** With `server`, the command starts an MCP server of the repository's, which that value identifies. */
  z.object({ kind: z.literal("command"), command: z.string(), reason: z.string(), server: z.string().optional() }),
  z.object({ kind: z.literal("question"), question: z.string(), form: z.literal("answers").optional() }),
  z.object({ kind: z.literal("key"), reason: z.string() }),
]);
export type Wait = z.infer<typeof Wait>;

/** `unit` names the unit of a swarm that waits, while the others go on. */
const OpenWait = z.intersection(z.object({ id: z.string(), unit: z.string().optional() }), Wait);
export type OpenWait = z.infer<typeof OpenWait>;

export const Plan = PlanSubmission.extend({ filesAffected: z.array(z.string()), estimatedCost: z.number().nullable() });
export type Plan = z.infer<typeof Plan>;

export const Result = z.object({
  summary: z.string(),
  filesChanged: z.array(z.object({ path: z.string(), additions: z.number(), deletions: z.number() })),
  tokensUsed: z.number(),
  cost: z.number().nullable(),
  duration: z.number(),
  branch: z.string().nullable(),
  pullRequestUrl: z.string().optional(),
  /** Present with a pull request. */
  merged: z.boolean().optional(),
});
export type Result = z.infer<typeof Result>;

export const TaskError = z.object({ message: z.string(), code: z.string(), recoverable: z.boolean() });
export type TaskError = z.infer<typeof TaskError>;

/** A task as the API shows it. */
export const Task = z.object({
  id: z.string(),
  name: z.string(),
  title: z.string(),
  status: Status,
  tokensUsed: z.number(),
  cost: z.number().nullable(),
  repo: z.string().nullable(),
  /** As `provider/model`. */
  model: z.string(),
  /** True for the tour, whose model is a script. */
  scripted: z.boolean(),
  createdAt: z.number(),
  batchId: z.string().nullable(),
  /** The caller's own name for a queued task: its `ref` in a batch, or its `jobId`. */
  ref: z.string().nullable(),
  /** Present when the autopilot started it. */
  projectId: z.string().optional(),
  /** The name of the skill that it builds. */
  skill: z.string().optional(),
  /** What its commands last ran in. Null until its repository has been read. */
  sandbox: SandboxKind.nullable(),
  /** What the person should know about the workspace, such as uncommitted work that was left out. */
  notices: z.array(z.string()),
  waiting: OpenWait.optional(),
  plan: Plan.optional(),
  swarm: SwarmSummary.optional(),
  loop: LoopSummary.optional(),
  proof: Proof.optional(),
  result: Result.optional(),
  error: TaskError.optional(),
});
export type Task = z.infer<typeof Task>;
