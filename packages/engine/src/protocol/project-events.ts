import { z } from "zod";
import { Regression, Role } from "./duty.ts";
import {
  Amount,
  Digest,
  ItemStatus,
  NewBlock,
  NewDocument,
  NewItem,
  NewSchedule,
  QaFinding,
  Release,
} from "./project.ts";
import { Actor, ItemEdit } from "./project-requests.ts";
import { AutopilotChange } from "./project-settings.ts";
import { Verdict } from "./proof.ts";
import { Advice, QaReport } from "./reports.ts";
import { TrustLevel } from "./users.ts";

/** What a run does for its project: build an item, write a document, audit the branch, report on it, or advise. */
export const JobKind = z.enum(["build", "document", "audit", "qa", "advice"]);
export type JobKind = z.infer<typeof JobKind>;

const ClaimCount = z.object({ made: z.number(), refuted: z.number() });
export type ClaimCount = z.infer<typeof ClaimCount>;

/** All that a merge needs, so that it can be finished after a crash whatever has become of the run. */
const Landing = z.object({
  base: z.string().nullable(),
  delivered: z.string(),
  verdict: Verdict,
  covered: z.array(z.string()),
  claims: z.array(z.string()),
});
export type Landing = z.infer<typeof Landing>;

/** `about` is the id of the item, document or schedule that it concerns. */
const common = { by: Actor, about: z.string().optional(), taskId: z.string().optional() };
const about = z.string();
const taskId = z.string();

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Omit<typeof common, keyof Shape> & Shape> {
  return z.object({ type: z.literal(type), ...common, ...shape }) as never;
}

export const ProjectEventBody = z.discriminatedUnion("type", [
  event("project_opened", {
    id: z.string(),
    name: z.string(),
    owner: z.object({ id: z.string(), trustLevel: TrustLevel }),
    repo: z.string(),
    /** The repository's path or URL, as git takes it. */
    location: z.string(),
    mainBranch: z.string().nullable(),
    branch: z.string(),
    settings: AutopilotChange,
  }),
  event("settings_changed", { change: AutopilotChange }),
  event("paused", { what: z.string() }),
  event("resumed", { what: z.string() }),

  /** `key` makes a repeated request give the first item. */
  event("item_added", { about, item: NewItem, key: z.string().optional() }),
  event("item_edited", { about, edit: ItemEdit }),
  event("item_removed", { about }),
  /** `heard` counts the stages of its run that the project has taken in. */
  event("item_moved", {
    about,
    status: ItemStatus,
    reason: z.string().optional(),
    heard: z.number().optional(),
    verdict: Verdict.optional(),
  }),
  /** A failed item or document starts afresh. */
  event("retried", { about, note: z.string() }),
  event("document_added", { about, document: NewDocument, key: z.string().optional() }),
  event("document_written", { about, title: z.string(), text: z.string() }),
  event("document_failed", { about, reason: z.string() }),
  event("document_removed", { about }),
  event("schedule_added", { about, schedule: NewSchedule }),
  event("schedule_removed", { about }),
  /** With `isSkipped`, its last item was still open. */
  event("schedule_fired", { about, isSkipped: z.boolean() }),

  /** Recorded before the run is made, so that a crash between the two loses neither. */
  event("job_opened", { taskId, kind: JobKind, role: Role, subject: z.string() }),
  event("job_started", { taskId }),
  event("job_closed", { taskId, progressAt: z.number(), claims: ClaimCount, wasHelped: z.boolean() }),
  /** `day` is in the project's time zone, as in 2027-01-31. */
  event("spent", { taskId, amount: Amount, day: z.string() }),
  event("stepped_in", { taskId, message: z.string() }),
  /** On the item's last setback. Without `advice`, the orchestrator has given none. */
  event("advised", { about, advice: Advice.nullable() }),

  /** The branch was made at this commit, which counts as good. */
  event("branch_started", { commit: z.string() }),
  /** By somebody else. */
  event("branch_moved", { commit: z.string() }),
  event("merge_started", { about, taskId, landing: Landing }),
  /** Null when the branch had moved meanwhile. */
  event("merge_ended", { about, commit: z.string().nullable() }),
  event("branch_verified", { commit: z.string() }),
  event("rolled_back", { regression: Regression, revert: z.string() }),
  /** It could not be rolled back, so the item that `about` names is to mend it. */
  event("regression_kept", { about, regression: Regression }),
  event("released", { release: Release }),

  event("block_opened", { block: NewBlock }),
  event("block_closed", { key: z.string(), message: z.string() }),
  /** `news` holds the keys of the findings that the pass before did not have. */
  event("qa_passed", { tick: z.number(), findings: z.array(QaFinding), news: z.array(z.string()) }),
  event("qa_reported", { taskId, report: QaReport }),
  event("digest_written", { digest: Digest }),
]);
export type ProjectEventBody = z.infer<typeof ProjectEventBody>;

export type ProjectEvent = ProjectEventBody & { seq: number; at: number };
export type ProjectEventOf<Type extends ProjectEvent["type"]> = Extract<ProjectEvent, { type: Type }>;
