import type { NewBlock, OpenWait } from "../../protocol/index.ts";
import type { RunState } from "../state.ts";
import { dependentsOf } from "./backlog.ts";
import { MINUTE_MS, RETRY_MINUTES, spanOf, type Watch, waitsOnlyAtGate } from "./next-move.ts";
import { setbackOf } from "./setback.ts";
import type { Job, ProjectState } from "./state.ts";
import { aboutOf } from "./state.ts";

/** Shorter ones pass unmentioned. With a tick each minute, the person hears within 5. */
const OUTAGE_MINUTES = 2;
const UNSERVED_MINUTES = 3;

export function labelOf({ items, documents }: ProjectState, id: string): string {
  const title = (items.get(id) ?? documents.get(id))?.title;
  return title === undefined ? id : `${id} (${title})`;
}

function askOf({ settings }: ProjectState, run: RunState, wait: OpenWait): string {
  if (wait.kind === "question") return `has a question for you: ${wait.question}`;
  if (wait.kind === "key") return `can't start. ${wait.reason}`;
  if (wait.kind !== "review") return `waits for you to approve a ${wait.kind}.`;
  const { timeoutMinutes, onTimeout } = settings.gates;
  const why = waitsOnlyAtGate(run)
    ? `With no answer in ${spanOf(timeoutMinutes)}, the answer is to ${onTimeout}.`
    : run.proof?.verdict === "disputed"
      ? `Its proof is disputed. ${run.proof.findings[0]?.message ?? ""}`
      : "Its agents do not agree.";
  return ["waits for your review.", ...(wait.gates ?? []), why].join(" ");
}

function troubleOf(watch: Watch, job: Job, run: RunState): Pick<NewBlock, "key" | "kind" | "message"> | null {
  const { project, now } = watch;
  const { errand, wait } = run;
  const who =
    job.kind === "audit"
      ? "The audit of the branch"
      : job.kind === "qa"
        ? "The QA report"
        : labelOf(project, job.subject);
  const advice = job.kind === "build" && run.ended ? project.items.get(job.subject)?.advice : null;
  if (wait) return { key: wait.id, kind: "decision", message: `${who} ${askOf(project, run, wait)}` };
  if (advice?.action === "escalate") {
    const message = `${who} needs you. ${advice.note} Send its task a message, or remove the item.`;
    return { key: `escalation-${run.endings}`, kind: "escalation", message };
  }
  const fault = errand?.fault;
  if (fault && !["budget_exceeded", "proof_failed", "stuck"].includes(fault.code) && setbackOf(run) === null) {
    const next =
      fault.code === "setup_failed"
        ? "Or set the project's setup."
        : `It is tried again every ${RETRY_MINUTES} minutes.`;
    return { key: fault.code, kind: "error", message: `${who} has stopped. ${fault.message} ${next}` };
  }
  if (errand?.outage && now - errand.outage.since >= OUTAGE_MINUTES * MINUTE_MS)
    return {
      key: "outage",
      kind: "outage",
      message: `${who} waits for its model, and keeps trying. ${errand.outage.message}`,
    };
  const waited = now - Math.max(errand?.progressAt ?? now, watch.awakeSince);
  if (run.ended || run.prepared || waited < UNSERVED_MINUTES * MINUTE_MS) return null;
  const message = `${who} has not started: no worker is free, or its repository is slow to read.`;
  return { key: "unserved", kind: "outage", message };
}

function failures(project: ProjectState): NewBlock[] {
  const items = [...project.items.values()].filter(({ status, isDismissed }) => status === "failed" && !isDismissed);
  const documents = [...project.documents.values()].filter(({ status }) => status === "failed");
  const failed = [
    ...items.map(({ id, reason, taskId }) => ({ id, reason, taskId, role: "build" as const })),
    ...documents.map(({ id, text, taskId, role }) => ({ id, reason: text, taskId, role })),
  ];
  return failed.map(({ id, reason, taskId, role }) => {
    const held = dependentsOf(project, id);
    const cost = held.length > 0 ? ` It holds up ${held.slice(0, 10).join(", ")}.` : "";
    const message = `${labelOf(project, id)} has failed. ${reason}${cost}`;
    return { key: `failed:${id}:${taskId}`, kind: "failure", role, message, about: id, taskId };
  });
}

/** The blocks that follow from the logs alone. A tick adds those that it runs into. */
export function standingBlocks(watch: Watch): NewBlock[] {
  const { project, runs } = watch;
  const ofJobs = [...project.jobs.values()].flatMap((job): NewBlock[] => {
    const { taskId, role } = job;
    const run = runs.get(taskId);
    const trouble = run && troubleOf(watch, job, run);
    const about = aboutOf(job) ?? null;
    return trouble ? [{ ...trouble, key: `${taskId}:${trouble.key}`, role, about, taskId }] : [];
  });
  return [...ofJobs, ...failures(project)];
}
