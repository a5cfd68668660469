import { z } from "zod";
import { Criteria, Role } from "./duty.ts";
import { Actor, LogTopic } from "./project-requests.ts";
import { AutopilotSettings, Limit } from "./project-settings.ts";
import { Verdict } from "./proof.ts";
import { QaReport } from "./reports.ts";

export const Amount = z.object({
  tokens: z.number(),
  cost: z.number().describe("US dollars, where the price is known."),
});
export type Amount = z.infer<typeof Amount>;

export const ItemStatus = z.enum([
  "pending",
  "assigned",
  "in_progress",
  "pending_verification",
  "needs_revision",
  "completed",
  "failed",
]);
export type ItemStatus = z.infer<typeof ItemStatus>;

export const ItemSource = z.enum(["board", "api", "telegram", "spec", "github", "schedule", "qa"]);
export type ItemSource = z.infer<typeof ItemSource>;

export const NewItem = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  priority: z.number(),
  dependsOn: z.array(z.string()),
  checks: z.array(z.string()),
  source: ItemSource,
  ref: z.string().nullable().describe("The spec's or the schedule's id, or the issue's URL."),
  requirements: z.array(z.string()).describe("Those of its spec that it covers."),
});
export type NewItem = z.infer<typeof NewItem>;

export const Item = NewItem.extend({
  status: ItemStatus,
  reason: z.string().nullable().describe("Why it was last sent back, or has failed."),
  taskId: z.string().nullable().describe("The task that built it last."),
  verdict: Verdict.nullable(),
  commit: z.string().nullable().describe("Its merge on the project's branch."),
  revisions: z.number().describe("How often it was sent back."),
  changedAt: z.number(),
});
export type Item = z.infer<typeof Item>;

export const NewDocument = z.object({
  id: z.string(),
  role: Role.extract(["ideation", "research", "spec", "task"]),
  parent: z.string().nullable().describe("The idea or the spec that it comes from."),
  title: z.string(),
  request: z.string(),
  discuss: z.boolean(),
});
export type NewDocument = z.infer<typeof NewDocument>;

export const ProjectDocument = NewDocument.extend({
  status: ItemStatus.extract(["pending", "in_progress", "completed", "failed"]),
  text: z.string().describe("Markdown, or the reason why it has failed."),
  taskId: z.string().nullable(),
});
export type ProjectDocument = z.infer<typeof ProjectDocument>;

export const NewSchedule = NewItem.pick({
  id: true,
  title: true,
  description: true,
  priority: true,
  checks: true,
}).extend({ cron: z.string(), timezone: z.string() });
export type NewSchedule = z.infer<typeof NewSchedule>;

/** Something that keeps work from going on. It lasts for as long as each tick finds it again. */
export const NewBlock = z.object({
  key: z.string(),
  kind: z.enum(["decision", "escalation", "failure", "error", "outage", "budget", "project"]),
  role: Role,
  message: z.string(),
  about: z.string().nullable(),
  taskId: z.string().nullable(),
});
export type NewBlock = z.infer<typeof NewBlock>;

const ProjectBlock = NewBlock.extend({ since: z.number() });
export type ProjectBlock = z.infer<typeof ProjectBlock>;

export const QaFinding = z.object({
  key: z.string(),
  kind: z.enum(["circular", "bottleneck"]),
  about: z.string().nullable(),
  message: z.string(),
  recommendation: z.string(),
});
export type QaFinding = z.infer<typeof QaFinding>;

const DigestEntry = z.object({ id: z.string(), title: z.string(), note: z.string() });

export const Digest = z.object({
  since: z.number(),
  until: z.number().describe("The time of the latest event that it covers."),
  completed: z.array(DigestEntry),
  failed: z.array(DigestEntry),
  rolledBack: z.array(DigestEntry),
  documents: z.array(DigestEntry),
  revisions: z.number(),
  spent: Amount,
  blocks: z.array(z.string()).describe("What holds work up now."),
  left: z.number().describe("The items that are still to be done."),
});
export type Digest = z.infer<typeof Digest>;

export const Tick = z.object({
  number: z.number().describe("A tick that was missed leaves a gap."),
  at: z.number(),
  lateMs: z.number(),
  missed: z.number().describe("How many were missed just before it."),
  durationMs: z.number().nullable().describe("Null while it runs, and for good if its worker died."),
  ranQa: z.boolean(),
  actions: z.array(z.string()),
});
export type Tick = z.infer<typeof Tick>;

export const TickPage = z.object({ ticks: z.array(Tick), nextCursor: z.string().nullable() });
export type TickPage = z.infer<typeof TickPage>;

const LogEntry = z.object({
  seq: z.number(),
  at: z.number(),
  type: z.string(),
  topic: LogTopic,
  by: Actor,
  about: z.string().nullable(),
  taskId: z.string().nullable(),
  text: z.string(),
});
export type LogEntry = z.infer<typeof LogEntry>;

export const LogPage = z.object({ entries: z.array(LogEntry), nextCursor: z.string().nullable() });
export type LogPage = z.infer<typeof LogPage>;

const Rate = z.object({ count: z.number(), of: z.number() });
export type Rate = z.infer<typeof Rate>;

const Spending = z.object({ spent: Amount, limit: Limit });
export type Spending = z.infer<typeof Spending>;

const AgentView = z.object({
  name: Role,
  status: z.enum(["idle", "working", "blocked", "stuck", "paused"]),
  work: z.array(z.object({ about: z.string(), taskId: z.string() })),
  lastHeartbeat: z.number().nullable().describe("When it last made progress."),
  model: z.string().nullable(),
  pass: Criteria,
  today: Spending,
});
export type AgentView = z.infer<typeof AgentView>;

export const ProjectSummary = z.object({
  id: z.string(),
  name: z.string(),
  repo: z.string(),
  branch: z.string().describe("Gathers the verified work."),
  autopilot: z.boolean().describe("False while the whole project is paused."),
  counts: z.partialRecord(ItemStatus, z.number()),
  blocks: z.array(ProjectBlock),
});
export type ProjectSummary = z.infer<typeof ProjectSummary>;

export const ProjectView = ProjectSummary.extend({
  mainBranch: z.string().nullable(),
  verified: z.string().nullable().describe("The branch's newest commit that is known to be good."),
  unreleased: z.number().describe("The items that were merged since your last approval."),
  items: z.array(Item),
  documents: z.array(ProjectDocument.omit({ text: true, request: true })),
  schedules: z.array(NewSchedule.extend({ nextAt: z.number().nullable() })),
  paused: z.array(z.string()),
  agents: z.array(AgentView),
  ticks: z.number().describe("How many have run."),
  lastTickAt: z.number().nullable(),
  tickMs: z.number(),
  qa: z.object({
    passes: z.number(),
    findings: z.array(QaFinding),
    reports: z.array(QaReport.extend({ at: z.number(), taskId: z.string() })),
  }),
  spending: z.object({ daily: Spending, monthly: Spending }),
  rates: z.object({ unaided: Rate, neededPerson: Rate, claimsRefuted: Rate, ticksOnTime: Rate }),
  settings: AutopilotSettings,
});
export type ProjectView = z.infer<typeof ProjectView>;

export const Release = z.object({
  branch: z.string(),
  commit: z.string(),
  pullRequestUrl: z.string().nullable().describe("On GitHub, main changes when this is merged."),
});
export type Release = z.infer<typeof Release>;
