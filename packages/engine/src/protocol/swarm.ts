import { z } from "zod";
import { CheckResult } from "./proof.ts";
import { Violation } from "./protocols.ts";
import { ConflictPolicy, UnitInterface } from "./units.ts";

export const MAX_MAIL_CHARACTERS = 8000;

/** Names that no unit may take, because messages are addressed by them. */
export const ALL = "all";
export const SENIOR = "senior";
export const PERSON = "person";
export const ENGINE = "engine";

export const MailType = z.enum(["query", "notify", "request", "response"]);

/** One message between the agents of a swarm. */
export const Mail = z.object({
  from: z.string(),
  /** As it was addressed: a unit, the senior, the person or all. */
  to: z.string(),
  /** The units that it reaches. */
  recipients: z.array(z.string()),
  type: z.enum([...MailType.options, "observation"]),
  text: z.string(),
  /** The id of the message that it answers. */
  replyTo: z.number().optional(),
  /** The interface whose change it announces. No unit is done until it has heard such a message. */
  interface: z.string().optional(),
});
export type Mail = z.infer<typeof Mail>;

/** `id` is the `seq` at which it was sent. */
export const SentMail = Mail.extend({ id: z.number(), at: z.number() });
export type SentMail = z.infer<typeof SentMail>;

export const PreflightCheck = z.enum(["valid", "dependencies", "locks", "capabilities", "resources"]);
export type PreflightCheck = z.infer<typeof PreflightCheck>;

export const Preflight = z.object({
  outcome: z.enum(["ready", "rejected", "queued", "waiting", "held"]),
  /** In the order in which they ran. It stops at the first that keeps the unit from starting. */
  checks: z.array(z.object({ name: PreflightCheck, passed: z.boolean(), detail: z.string() })),
  /** The card that it goes to. */
  agent: z.string().nullable(),
});
export type Preflight = z.infer<typeof Preflight>;

/** A run of the checks on one unit: by itself, or merged with all that has landed. */
export const UnitCheck = z.object({
  stage: z.enum(["own", "integration"]),
  passed: z.boolean(),
  /** The hash of the files that it covers. */
  checkpoint: z.string(),
  checks: z.array(CheckResult),
  /** Why it did not pass, as sentences. */
  faults: z.array(z.string()),
  violations: z.array(Violation),
});
export type UnitCheck = z.infer<typeof UnitCheck>;

export const Conflict = z.object({
  kind: z.enum(["file", "interface", "dependency"]),
  /** The path, or the name of the interface or the package. */
  subject: z.string(),
  detail: z.string(),
  /** The units that came first. */
  others: z.array(z.string()),
});
export type Conflict = z.infer<typeof Conflict>;

export const ConflictRecord = Conflict.extend({
  unit: z.string(),
  at: z.number(),
  policy: ConflictPolicy,
  /** Who decided it, and in what words. */
  resolution: z.object({ by: z.string(), text: z.string() }).nullable(),
  /** True once the unit has landed after it. */
  settled: z.boolean(),
});
export type ConflictRecord = z.infer<typeof ConflictRecord>;

/** `blocked` waits for a person. `failed` and `stopped` had not finished when the task failed or was stopped. */
export const UnitStatus = z.enum(["queued", "running", "blocked", "done", "split", "failed", "stopped"]);
export type UnitStatus = z.infer<typeof UnitStatus>;

export const UnitSummary = z.object({
  id: z.string(),
  title: z.string(),
  status: UnitStatus,
  /** What it is doing, or what it waits for. */
  activity: z.string(),
  /** Its card. Null until it has started. */
  agent: z.string().nullable(),
  dependsOn: z.array(z.string()),
  /** From 0 to 100. */
  progress: z.number(),
  attempt: z.number(),
  tokensUsed: z.number(),
  cost: z.number().nullable(),
});
export type UnitSummary = z.infer<typeof UnitSummary>;

export const SwarmSummary = z.object({ progress: z.number(), units: z.array(UnitSummary) });
export type SwarmSummary = z.infer<typeof SwarmSummary>;

export const AgentStatus = UnitSummary.extend({
  milestones: z.array(z.object({ title: z.string(), weight: z.number(), done: z.boolean() })),
  decisions: z.array(z.string()),
  nextStep: z.string().nullable(),
  filesChanged: z.array(z.string()),
  preflight: Preflight.nullable(),
  /** The latest of each stage. */
  checks: z.array(UnitCheck),
  summary: z.string().nullable(),
});
export type AgentStatus = z.infer<typeof AgentStatus>;

export const AgentInterface = z.object({
  owns: z.object({
    files: z.array(z.string()),
    tables: z.array(z.string()),
    endpoints: z.array(z.string()),
    components: z.array(z.string()),
  }),
  publishes: z.array(UnitInterface),
  needs: z.array(UnitInterface.extend({ from: z.string() })),
});
export type AgentInterface = z.infer<typeof AgentInterface>;

export const SwarmReport = z.object({
  agents: z.array(AgentStatus),
  messages: z.array(SentMail),
  conflicts: z.array(ConflictRecord),
});
export type SwarmReport = z.infer<typeof SwarmReport>;

export const AgentQuery = z.object({
  text: z.string().trim().min(1).max(MAX_MAIL_CHARACTERS),
  seconds: z.number().min(0).max(120).default(60).describe("How long to wait for the agent's own answer."),
});
export type AgentQuery = z.infer<typeof AgentQuery>;

export const AgentAnswer = z.object({
  from: z.string().describe("The agent, or `engine` where the answer comes from the agent's record."),
  text: z.string(),
});
export type AgentAnswer = z.infer<typeof AgentAnswer>;
