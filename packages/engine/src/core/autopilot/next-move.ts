import { counted, type Halt } from "../../protocol/index.ts";
import { type RunState, required } from "../state.ts";
import type { Errand } from "./errand-state.ts";
import { isOverfunded, type Scene } from "./funds.ts";
import { setbackOf } from "./setback.ts";
import { isJobPaused, type Job, jobsOf } from "./state.ts";

export const MINUTE_MS = 60_000;
/** How long an error that time may heal stands before the run is resumed. */
export const RETRY_MINUTES = 15;

const NO_CRITERIA =
  "It has no pass criteria, and the repository has no checks, so nothing could complete it. Give it checks, and retry it.";

/** What the heartbeat does about one job. */
export type JobMove =
  | { kind: "halt"; halt: Halt; reason: string }
  | { kind: "wake" | "finish" | "consult" | "approve" | "leave_unanswered" | "look_for_key" }
  | { kind: "revise"; reason: string; hint: string | null }
  | { kind: "fail"; reason: string; byPerson?: boolean }
  | null;

export interface Watch extends Scene {
  /** When the ticks began again after a gap. Nobody was stuck while nothing ran. */
  awakeSince: number;
}

export function spanOf(minutes: number): string {
  return minutes % 60 === 0 ? counted(minutes / 60, "hour") : counted(minutes, "minute");
}

function errandOf(run: RunState): Errand {
  return required(run.errand, "errand");
}

/** A timeout answers for a gate alone, and never where the engine or an agent has doubts. */
export function waitsOnlyAtGate({ wait, proof, review }: RunState): boolean {
  const isSound = proof?.verdict === "proven" || proof?.verdict === "passing";
  const isAgreed = review?.approved !== false && proof?.claims.every(({ verified }) => verified) === true;
  return wait?.kind === "review" && Boolean(wait.gates) && isSound && isAgreed;
}

function waitingMove({ project: { settings }, now }: Watch, run: RunState): JobMove {
  const minutes = (now - errandOf(run).restedAt) / MINUTE_MS;
  const { timeoutMinutes, onTimeout } = settings.gates;
  if (run.wait?.kind === "key") return { kind: "look_for_key" };
  if (run.wait?.kind === "question") return minutes >= settings.questionMinutes ? { kind: "leave_unanswered" } : null;
  if (!waitsOnlyAtGate(run) || minutes < timeoutMinutes) return null;
  const reason = `Nobody answered its gate within ${spanOf(timeoutMinutes)}, and the set answer is to reject.`;
  return onTimeout === "approve" ? { kind: "approve" } : { kind: "fail", reason };
}

function workingMove(watch: Watch, job: Job, run: RunState): JobMove {
  const { progressAt, outage } = errandOf(run);
  const { stuckMinutes } = watch.project.settings;
  if (job.kind !== "audit" && isOverfunded(watch, job.role, run))
    return { kind: "halt", halt: "budget", reason: "The project's budget has changed." };
  // Waiting for a worker or for a model to come back is no fault of the agent's, and each check has its own timeout.
  const isExcused = run.visit === null || outage !== null || job.kind === "audit";
  const isStuck = !isExcused && watch.now - Math.max(progressAt, watch.awakeSince) >= stuckMinutes * MINUTE_MS;
  return isStuck ? { kind: "halt", halt: "stuck", reason: `It made no progress for ${spanOf(stuckMinutes)}.` } : null;
}

function setbackMove({ project }: Watch, job: Job, run: RunState, reason: string): JobMove {
  const item = job.kind === "build" ? project.items.get(job.subject) : undefined;
  const mayRevise = job.kind === "build" || job.kind === "document";
  const revisions = errandOf(run).revisions + (item?.rollbacks ?? 0);
  if (!mayRevise || revisions >= project.settings.revisions) return { kind: "fail", reason };
  if (!item || item.advice === null) return { kind: "revise", reason, hint: null };
  if (item.advice === undefined) return jobsOf(project, "advice").length === 0 ? { kind: "consult" } : null;
  return item.advice.action === "retry" ? { kind: "revise", reason, hint: item.advice.note } : null;
}

function errorMove({ project, now }: Watch, job: Job, run: RunState): JobMove {
  const { code, message, recoverable } = required(run.error, "error");
  const isDue = now - errandOf(run).restedAt >= RETRY_MINUTES * MINUTE_MS;
  if (code === "budget_exceeded") return { kind: "wake" };
  // The work goes on without advice or a report, and an audit that has failed is started anew.
  if (job.kind === "advice" || job.kind === "qa") return { kind: "fail", reason: message };
  if (!recoverable) return isDue || job.kind !== "audit" ? { kind: "fail", reason: message } : null;
  const { setup } = project.settings;
  if (code === "setup_failed") return setup !== null && setup !== run.options.setup ? { kind: "wake" } : null;
  return isDue ? { kind: "wake" } : null;
}

export function isOrphan({ project }: Watch, { kind, subject }: Job): boolean {
  if (kind === "document") return !project.documents.has(subject);
  return (kind === "build" || kind === "advice") && !project.items.has(subject);
}

export function nextMove(watch: Watch, job: Job, run: RunState): JobMove {
  if (isOrphan(watch, job)) return { kind: "fail", reason: "It was removed from the project.", byPerson: true };
  if (isJobPaused(watch.project, job))
    return run.ended || run.wait ? null : { kind: "halt", halt: "pause", reason: "The work is paused." };
  if (job.kind === "build" && run.prepared?.settings.checks.length === 0) return { kind: "fail", reason: NO_CRITERIA };
  if (run.wait) return waitingMove(watch, run);
  if (!run.ended) return workingMove(watch, job, run);

  const setback = setbackOf(run);
  if (setback !== null) return setbackMove(watch, job, run, setback);
  if (run.ended === "complete") return { kind: "finish" };
  if (run.ended === "error") return errorMove(watch, job, run);
  const { halt } = errandOf(run);
  if (halt === "pause" || halt === "budget") return { kind: "wake" };
  return { kind: "fail", reason: halt ? "The autopilot has given it up." : "You stopped its task.", byPerson: !halt };
}
