import { dayOf, spentBy } from "../core/autopilot/ledger.ts";
import { isOrphan } from "../core/autopilot/next-move.ts";
import type { Job } from "../core/autopilot/state.ts";
import { aboutOf } from "../core/autopilot/state.ts";
import type { RunState } from "../core/state.ts";
import type { ProjectEventBody } from "../protocol/index.ts";
import type { Beat } from "./beat.ts";

/** Whose deed an event of a job is, and what it concerns. */
export function ofJob(job: Job): { by: Job["role"]; about?: string; taskId: string } {
  return { by: job.role, taskId: job.taskId, about: aboutOf(job) };
}

/** What a run has spent and gone through since its project last looked. */
export function newsOf({ project, now }: Beat, job: Job, run: RunState): ProjectEventBody[] {
  const total = spentBy(run);
  const amount = { tokens: total.tokens - job.spent.tokens, cost: Math.max(0, total.cost - job.spent.cost) };
  const day = dayOf(now, project.settings.timezone);
  const stages = job.kind === "build" ? (run.errand?.stages.slice(job.heard) ?? []) : [];
  return [
    ...(job.isStarted ? [] : [{ type: "job_started", ...ofJob(job) } as const]),
    ...(amount.tokens > 0 ? [{ type: "spent", ...ofJob(job), amount, day } as const] : []),
    ...stages.map(
      (stage, place) =>
        ({ type: "item_moved", ...ofJob(job), about: job.subject, ...stage, heard: job.heard + place + 1 }) as const,
    ),
  ];
}

export function jobClosed({ runs }: Beat, job: Job): ProjectEventBody {
  const { progressAt = 0, claims = { made: 0, refuted: 0 }, wasHelped = false } = runs.get(job.taskId)?.errand ?? {};
  return { type: "job_closed", ...ofJob(job), progressAt, claims, wasHelped };
}

export function jobFailed(
  beat: Beat,
  job: Job,
  { reason, byPerson }: { reason: string; byPerson?: boolean },
): ProjectEventBody[] {
  const { taskId, subject: about } = job;
  const by = byPerson ? "person" : "orchestrator";
  const outcomes: Record<Job["kind"], ProjectEventBody> = {
    build: { type: "item_moved", by, about, taskId, status: "failed", reason },
    document: { type: "document_failed", by, about, taskId, reason },
    advice: { type: "advised", by, about, taskId, advice: null },
    audit: { type: "stepped_in", by, taskId, message: `The audit starts anew. ${reason}` },
    qa: { type: "stepped_in", by, taskId, message: `The QA agent gave no report. ${reason}` },
  };
  return [jobClosed(beat, job), ...(isOrphan(beat, job) ? [] : [outcomes[job.kind]])];
}
