import { z } from "zod";
import { Image } from "./conversation.ts";
import { DesktopTool, desktopInputs } from "./desktop-tools.ts";
import { LoopNote } from "./loop.ts";
import { PreviewSettings } from "./preview.ts";
import { CheckedClaim } from "./proof.ts";
import { Report, ReportTool, reportInputs } from "./reports.ts";
import { MAX_MAIL_CHARACTERS, MailType } from "./swarm.ts";
import { MAX_UNITS, UnitInterface, UnitTerms } from "./units.ts";

export const MAX_COMMAND_SECONDS = 3600;

const Path = z.string().min(1).max(4096);
const Sentences = z.array(z.string()).max(200);

export const Risk = z.enum(["low", "medium", "high"]);
export type Risk = z.infer<typeof Risk>;

export const PlanStep = z.object({
  title: z.string(),
  files: z.array(Path).max(1000),
  risk: Risk,
  id: z.string().optional(),
  dependsOn: z.array(z.string()).optional(),
  ...UnitTerms.shape,
});
export type PlanStep = z.infer<typeof PlanStep>;

export const PlanSubmission = z.object({
  summary: z.string(),
  steps: z.array(PlanStep).min(1).max(MAX_UNITS),
  risks: Sentences,
  preview: PreviewSettings.optional(),
});
export type PlanSubmission = z.infer<typeof PlanSubmission>;

export const Work = z.object({ summary: z.string(), claims: Sentences, learned: Sentences.optional() });
export type Work = z.infer<typeof Work>;

export const Review = z.object({
  approved: z.boolean(),
  issues: z
    .array(
      z.object({
        path: z.string(),
        message: z.string(),
        line: z.number().int().optional(),
        severity: z.string().optional(),
      }),
    )
    .max(200),
  suggestions: Sentences,
});
export type Review = z.infer<typeof Review>;

export const ClaimsVerdict = z.object({ claims: z.array(CheckedClaim).max(200) });
export type ClaimsVerdict = z.infer<typeof ClaimsVerdict>;

const SignOff = z.object({ summary: z.string().max(20_000) });

export const Submission = z.discriminatedUnion("tool", [
  z.object({ tool: z.literal("submit_plan"), input: PlanSubmission }),
  z.object({ tool: z.literal("submit_work"), input: Work }),
  z.object({ tool: z.literal("submit_review"), input: Review }),
  z.object({ tool: z.literal("submit_verdict"), input: ClaimsVerdict }),
  z.object({ tool: z.literal("sign_off"), input: SignOff }),
  ...Report.options,
]);
export type Submission = z.infer<typeof Submission>;

const Remark = z.string().trim().min(1).max(1000);

export const Progress = z.object({
  milestones: z.array(Remark).max(20).optional(),
  decisions: z.array(Remark).max(20).optional(),
  next_step: Remark.optional(),
});
export type Progress = z.infer<typeof Progress>;

/** What each tool takes. Unknown keys are dropped, because models invent them. */
export const toolInputs = {
  read: z.object({
    path: Path,
    offset: z.number().int().min(0).optional(),
    limit: z.number().int().min(1).optional(),
  }),
  list: z.object({ path: z.string().max(4096).optional() }),
  search: z.object({
    pattern: z.string().min(1).max(4096),
    path: z.string().max(4096).optional(),
    glob: z.string().max(4096).optional(),
  }),
  edit: z.object({
    path: Path,
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  write: z.object({ path: Path, content: z.string() }),
  bash: z.object({
    command: z.string().min(1).max(100_000),
    timeout: z.number().positive().optional(),
    background: z.boolean().optional(),
  }),
  skill: z.object({ name: z.string().min(1).max(200), input: z.string().max(4096).optional() }),
  ask: z.object({ question: z.string().min(1).max(10_000) }),
  message: z.object({
    to: z.string().trim().min(1).max(200),
    type: MailType,
    text: z.string().trim().min(1).max(MAX_MAIL_CHARACTERS),
    reply_to: z.number().int().optional(),
  }),
  observe: z.object({ pattern: Remark, approach: Remark, files: z.array(Path).max(20), success: z.boolean() }),
  progress: Progress,
  publish: UnitInterface,
  note: z.object({ text: LoopNote }),
  web_search: z.object({ query: z.string().trim().min(1).max(400) }),
  web_read: z.object({ url: z.string().trim().min(1).max(2000), offset: z.number().int().min(0).optional() }),
  delegate: z.object({
    tasks: z
      .array(z.object({ name: z.string().trim().min(1).max(100), prompt: z.string().trim().min(1).max(30_000) }))
      .min(1)
      .max(6),
  }),
  submit_sections: z.object({ text: z.string().max(300_000) }),
  submit_plan: PlanSubmission,
  submit_work: Work,
  submit_review: Review,
  submit_verdict: ClaimsVerdict,
  sign_off: SignOff,
  ...reportInputs,
  ...desktopInputs,
};

/** Those that only an agent of a swarm's unit can use. */
export const UnitTool = z.enum(["message", "observe", "progress", "publish"]);
export type UnitTool = z.infer<typeof UnitTool>;
export const WorkTool = z.enum([
  "read",
  "list",
  "search",
  "edit",
  "write",
  "bash",
  "skill",
  "ask",
  "note",
  "web_search",
  "web_read",
  "delegate",
  ...UnitTool.options,
  ...DesktopTool.options,
]);
export const SubmitTool = z.enum([
  "submit_plan",
  "submit_work",
  "submit_review",
  "submit_verdict",
  "sign_off",
  "submit_sections",
  ...ReportTool.options,
]);
export type ToolName = keyof typeof toolInputs;
export type ToolInput<Name extends ToolName> = z.infer<(typeof toolInputs)[Name]>;

export const OnGuard = z.enum(["ask", "deny", "abort"]);
export type OnGuard = z.infer<typeof OnGuard>;

/** What a tool needs from the person before it can go on. */
export const ToolWait = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("command"), command: z.string(), reason: z.string() }),
  z.object({ kind: z.literal("question"), question: z.string() }),
]);
export type ToolWait = z.infer<typeof ToolWait>;

/** The person's answer to a `ToolWait`: `text` is the reason for a refusal, or the reply to a question. */
export interface ToolAnswer {
  approved: boolean;
  text: string;
}

export const ToolResult = z.object({
  /** For the model. */
  text: z.string(),
  isError: z.boolean(),
  /** Lines that an edit or a write added and removed, for the page. */
  lines: z.object({ added: z.number(), removed: z.number() }).optional(),
  /** The file as the agent now knows it, so that a later `write` from an older copy can be refused. */
  seen: z.object({ path: z.string(), blob: z.string() }).optional(),
  /** Something that the reviewer should hear about too. */
  warning: z.string().optional(),
  /** A screenshot, which the model is shown after the text. */
  image: Image.optional(),
  /** A fingerprint of the screen or the page afterwards. The same call on another scene is no repeat. */
  scene: z.string().optional(),
});
export type ToolResult = z.infer<typeof ToolResult>;
