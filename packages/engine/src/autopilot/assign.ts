import { randomUUID } from "node:crypto";
import { isIdle, readyDocuments, readyItems } from "../core/autopilot/backlog.ts";
import { grant } from "../core/autopilot/funds.ts";
import { aboutOf, isPaused, type Job, jobsOf } from "../core/autopilot/state.ts";
import type { RunState } from "../core/state.ts";
import type { Corrections, JobKind, ProjectEventBody, Role } from "../protocol/index.ts";
import type { Beat } from "./beat.ts";

export function jobOpened(
  kind: JobKind,
  role: Role,
  subject: string,
): Extract<ProjectEventBody, { type: "job_opened" }> {
  const about = aboutOf({ kind, subject });
  return { type: "job_opened", by: "orchestrator", about, taskId: randomUUID(), kind, role, subject };
}

/** Null where a budget is spent, which the person is then told. */
function fundsFor(beat: Beat, role: Role, run: RunState | null): Corrections | null {
  const granted = grant(beat, role, run);
  if ("limits" in granted) return granted.limits;
  const message = `${granted.exhausted} is used up, so work is paused. It goes on when the budget is renewed or raised.`;
  beat.block({ key: `budget:${granted.exhausted}`, kind: "budget", role, message });
  return null;
}

/** An audit calls no model, so no budget holds it up. */
export function fundsForJob(beat: Beat, { kind, role }: Job, run: RunState | null): Corrections | null {
  return kind === "audit" ? {} : fundsFor(beat, role, run);
}

function nextItem(beat: Beat): string | undefined {
  const { tip, verified, merge } = beat.project;
  return tip === verified && !merge && isIdle(beat, "build") ? readyItems(beat.project)[0]?.id : undefined;
}

export function hasWorkToAssign(beat: Beat): boolean {
  return nextItem(beat) !== undefined || readyDocuments(beat.project).some(({ role }) => isIdle(beat, role));
}

export async function assignWork(beat: Beat): Promise<void> {
  if (beat.blocks.has("branch")) return;
  for (const { id, role } of readyDocuments(beat.project)) {
    if (isIdle(beat, role) && fundsFor(beat, role, null))
      await beat.recordFor(({ documents }) => (documents.has(id) ? [jobOpened("document", role, id)] : []));
  }
  for (let id = nextItem(beat); id !== undefined && fundsFor(beat, "build", null); id = nextItem(beat)) {
    const opened = jobOpened("build", "build", id);
    const assigned = {
      type: "item_moved",
      by: "orchestrator",
      about: id,
      taskId: opened.taskId,
      status: "assigned",
    } as const;
    await beat.recordFor((project) =>
      readyItems(project).some((item) => item.id === opened.subject) ? [opened, assigned] : [],
    );
  }
}

export async function openAudit(beat: Beat): Promise<void> {
  const { tip, verified } = beat.project;
  if (tip !== null && tip !== verified && jobsOf(beat.project, "audit").length === 0)
    await beat.record(jobOpened("audit", "qa", tip));
}

/** The QA agent's model is called only when there is something that it has not seen. */
export async function openQaReport(beat: Beat): Promise<void> {
  const { items, hasNews } = beat.project.qa.due;
  const isFree = !isPaused(beat.project, "qa") && jobsOf(beat.project, "qa").length === 0;
  if ((items.length > 0 || hasNews) && isFree && "limits" in grant(beat, "qa", null))
    await beat.record(jobOpened("qa", "qa", "report"));
}
