import { z } from "zod";

/** The autopilot's seven agents. */
export const Role = z.enum(["orchestrator", "ideation", "spec", "task", "build", "research", "qa"]);
export type Role = z.infer<typeof Role>;

export const Criterion = z.strictObject({
  when: z.string().trim().min(1).max(1000).describe("A CEL condition over what the engine has measured."),
  message: z.string().trim().min(1).max(1000).describe("What the agent is told where it is false."),
});
export type Criterion = z.infer<typeof Criterion>;
export const Criteria = z.array(Criterion).max(20);

export const GateRisk = z.enum(["schema", "breaking_api", "dependencies", "high_risk"]);
export type GateRisk = z.infer<typeof GateRisk>;

const GateRules = z.object({ paths: z.array(z.string()), risks: z.array(GateRisk) });
export type GateRules = z.infer<typeof GateRules>;

/** The run starts from the last commit that is known to be good. */
const AuditOrder = z.object({
  /** The branch's commits since then, the oldest first. */
  commits: z.array(z.string()),
  /** The project's own checks, or null for the repository's. */
  suite: z.array(z.string()).nullable(),
  /** The pass criteria of completed items. */
  criteria: z.array(z.string()),
  /** Commands that a proof has run on the last commit's very files. */
  covered: z.array(z.string()),
  /** Whether a changed or removed test counts as a regression, as it does where no person has seen the change. */
  heedsDisputes: z.boolean(),
});
export type AuditOrder = z.infer<typeof AuditOrder>;

export const Regression = z.object({
  /** The first commit that has it. */
  commit: z.string(),
  reason: z.string(),
  /** Those that passed before it, and show it. */
  commands: z.array(z.string()),
  output: z.string(),
});
export type Regression = z.infer<typeof Regression>;

export const Audit = z.object({ commands: z.array(z.string()), regression: Regression.nullable() });
export type Audit = z.infer<typeof Audit>;

/** What a run does for a project. It is frozen into the run when that starts. */
export const Duty = z.object({
  projectId: z.string(),
  role: Role,
  /** The id of its item or document. */
  subject: z.string(),
  pass: Criteria,
  gates: GateRules.optional(),
  /** True when its checks are its item's own, each of which must pass whatever it did on the base. */
  hasOwnChecks: z.boolean().optional(),
  isRecurring: z.boolean().optional(),
  /** The id of the idea that a spec must cite. */
  idea: z.string().optional(),
  /** The ids that a backlog must cover. */
  requirements: z.array(z.string()).optional(),
  audit: AuditOrder.optional(),
});
export type Duty = z.infer<typeof Duty>;

/** Why the autopilot has stopped a run. */
export const Halt = z.enum(["pause", "budget", "stuck", "refusal"]);
export type Halt = z.infer<typeof Halt>;

/** Why the autopilot, and no person, has written to a run. */
export const Prompting = z.enum(["revision", "conflict", "timeout"]);
export type Prompting = z.infer<typeof Prompting>;
