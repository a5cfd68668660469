import { z } from "zod";
import { Criteria, GateRisk, Role } from "./duty.ts";
import { Checks } from "./reports.ts";
import { Line } from "./requests.ts";

const WEEK_MINUTES = 7 * 24 * 60;
const Minutes = z.number().positive().max(WEEK_MINUTES);

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

export const TimeZone = Line.max(100).refine(isTimeZone, "must be a time zone such as Europe/Lisbon or UTC");
export const CronLine = Line.max(200).describe("Minute, hour, day, month and weekday, as in 0 3 * * 1-5.");
export const ChatId = z.coerce.string().regex(/^-?\d{1,19}$/, "must be the number of a Telegram chat");

export const Limit = z.strictObject({
  tokens: z.number().int().positive().optional(),
  cost: z.number().positive().optional().describe("In US dollars."),
});
export type Limit = z.infer<typeof Limit>;

export const AgentSettings = z.strictObject({
  model: Line.optional().describe("As provider/model."),
  chat: ChatId.optional().describe("One of your paired Telegram chats."),
  daily: Limit.optional(),
  pass: Criteria.optional().describe("These replace the agent's usual pass criteria."),
});
export type AgentSettings = z.infer<typeof AgentSettings>;

const Gates = z.strictObject({
  paths: z.array(Line.max(200)).max(50).default([]).describe("In gitignore syntax."),
  risks: z.array(GateRisk).max(4).default(["schema", "breaking_api", "dependencies"]),
  timeoutMinutes: Minutes.default(24 * 60),
  onTimeout: z.enum(["approve", "reject"]).default("reject"),
});

/** As a change: a field that is given replaces the project's own, whole. */
export const AutopilotChange = z
  .object({
    model: Line.nullable().describe("For agents that have none of their own."),
    setup: z.string().max(10_000).nullable().describe("Default: the repository's."),
    checks: Checks.nullable().describe("What the branch must keep passing. Default: the repository's checks."),
    timezone: TimeZone.describe("Where days and months begin."),
    builders: z.number().int().min(1).max(8).describe("The most items at work at once."),
    revisions: z.number().int().min(0).max(10).describe("How often an item goes back to its agent before it fails."),
    stuckMinutes: Minutes,
    questionMinutes: Minutes.describe("After this long, an agent that asks is told to decide for itself."),
    gates: Gates,
    budget: z.strictObject({ daily: Limit.optional(), monthly: Limit.optional() }),
    agents: z.partialRecord(Role, AgentSettings),
    issueLabel: Line.max(50).nullable().describe("Open GitHub issues with this label become items."),
    report: CronLine.nullable().describe("When the digest is written. A cron line."),
  })
  .partial();
export type AutopilotChange = z.infer<typeof AutopilotChange>;

export const AutopilotSettings = AutopilotChange.required();
export type AutopilotSettings = z.infer<typeof AutopilotSettings>;

export const DEFAULT_AUTOPILOT: AutopilotSettings = {
  model: null,
  setup: null,
  checks: null,
  timezone: "UTC",
  builders: 1,
  revisions: 2,
  stuckMinutes: 30,
  questionMinutes: 60,
  gates: Gates.parse({}),
  budget: {},
  agents: {},
  issueLabel: null,
  report: "0 8 * * *",
};
