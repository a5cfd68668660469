import {
  type Approval,
  type EventBody,
  type PersonMessage,
  type Prepared,
  Problem,
  teamStepsOf,
  type Wait,
} from "../protocol/index.ts";
import { currentProof } from "./proof-state.ts";
import { formOf, type RunState } from "./state.ts";
import { reviewStep } from "./steps.ts";
import { statusOf } from "./task-view.ts";

const MOST_QUEUED = 20;

const HOW_TO_ANSWER: Record<Wait["kind"], string> = {
  plan: "Approve or reject its plan, or send a message to have it revised.",
  review: "Approve or reject its change, or send a message to ask for more.",
  command: "Approve or reject the command that it waits on.",
  question: "Answer its question with a message.",
  key: "Resume it with a key.",
};

function advice({ wait, ended, error }: RunState): string {
  if (wait) return HOW_TO_ANSWER[wait.kind];
  if (!ended) return "It is at work and waits for nothing. You can send it a message or cancel it.";
  return ended === "error" && error?.recoverable ? "Resume it, or send a message." : "Send a message to reopen it.";
}

function conflict(state: RunState, verb: string): Problem {
  return new Problem("conflict", `The task can't be ${verb} while its status is ${statusOf(state)}. ${advice(state)}`);
}

function answered({ wait }: RunState, answer: Omit<Extract<EventBody, { type: "wait_answered" }>, "type">): EventBody {
  return { type: "wait_answered", ...answer, ...(wait?.unit !== undefined && { lane: wait.unit }) };
}

export function requirePrepared({ prepared }: RunState): Prepared {
  if (prepared) return prepared;
  throw new Problem("conflict", "The task has not read its repository yet. Try again once it has.");
}

export function requireSameWait(state: RunState, waitingId: string | undefined): void {
  if (waitingId === undefined || waitingId === state.wait?.id) return;
  throw new Problem("conflict", "The task no longer waits for what this answers. Look at it again, then answer anew.");
}

export function approval(state: RunState, { plan, delivery, anyway }: Approval = {}): EventBody[] {
  const kind = state.wait?.kind;
  if (anyway && formOf(state) !== "answers")
    throw new Problem("conflict", "Only a skill's questions can be passed with anyway. Leave that field out.");
  if (formOf(state)) return [answered(state, { approved: true, text: "", anyway })];
  if (kind !== "plan" && kind !== "review" && kind !== "command") throw conflict(state, "approved");
  if ((plan && kind !== "plan") || (delivery && kind !== "review")) {
    const field = plan && kind !== "plan" ? "plan" : "delivery";
    throw new Problem(
      "conflict",
      `The task waits at a ${kind}, whose approval takes no ${field}. Leave that field out.`,
    );
  }
  // They were written before a stop or a rewind, and would set an agent to work on what has just been approved.
  if (kind === "review" && state.queued.length > 0)
    throw new Problem("conflict", "Messages are still queued for the agent. Send or withdraw them, then approve.");
  return [answered(state, { approved: true, text: "", plan, delivery })];
}

export function rejection(state: RunState, reason: string): EventBody[] {
  const kind = state.wait?.kind;
  if (kind === "command") return [answered(state, { approved: false, text: reason })];
  if (kind !== "plan" && kind !== "review") throw conflict(state, "rejected");
  return [{ type: "run_cancelled", reason }];
}

export function messageEvents(state: RunState, message: PersonMessage): EventBody[] {
  const sent: EventBody = { type: "message_sent", ...message };
  if (state.wait?.kind === "question" && !formOf(state)) {
    // A tool's result is text alone, so what came with the answer follows it as a message.
    const hasAttachments = Boolean(message.files?.length || message.images?.length);
    return [answered(state, { approved: true, text: message.text }), ...(hasAttachments ? [sent] : [])];
  }
  // Someone who writes instead of approving wants to be heard before the command runs.
  if (state.wait?.kind === "command") return [sent, answered(state, { approved: false, text: "" })];
  return [sent];
}

/** Where nothing is left to wait for, later is now. */
export function queueEvents(state: RunState, message: PersonMessage): EventBody[] {
  if (state.ended || state.wait?.kind === "review") return messageEvents(state, message);
  if (state.queued.length < MOST_QUEUED) return [{ type: "message_queued", ...message }];
  throw new Problem("conflict", `${MOST_QUEUED} messages are queued, which is the most. Withdraw one, or send it now.`);
}

export function unqueueEvents(state: RunState, { queuedId, send }: { queuedId: number; send: boolean }): EventBody[] {
  const message = state.queued.find((queued) => queued.queuedId === queuedId);
  if (!message) throw new Problem("conflict", "That message is no longer queued. It may have been sent meanwhile.");
  return [{ type: "message_withdrawn", queuedId }, ...(send ? messageEvents(state, message) : [])];
}

/** Takes the change as it stands to the person's review, from wherever the run is. */
export function reviewEvents(state: RunState): EventBody[] {
  const step = reviewStep(state);
  if (!state.prepared) throw new Problem("conflict", "The task has not read its repository, so it has no change yet.");
  if (!step)
    throw new Problem("conflict", `The workflow ${state.workflow.name} has no review. Send a message instead.`);
  return [{ type: "review_requested", step }];
}

export function reopening(state: RunState): EventBody[] {
  if (!state.ended) throw conflict(state, "reopened");
  return reviewEvents(state);
}

export function hunksRequest(state: RunState, seconds: number): EventBody[] {
  if (!currentProof(state)?.allPassed || state.files.size === 0) {
    throw new Problem("conflict", "Hunks can be tried only on a change that passes its checks. Wait for such a proof.");
  }
  return [{ type: "hunks_requested", seconds }];
}

export function cancellation(state: RunState): EventBody[] {
  if (state.ended) throw conflict(state, "cancelled");
  return [{ type: "run_cancelled", reason: "" }];
}

export function requireResumable(state: RunState): void {
  const canResume = state.ended === "error" ? state.error?.recoverable : state.wait?.kind === "key";
  // A loop is paused by cancelling it, and so is the work of a project.
  const isPausable = teamStepsOf(state.workflow).length > 0 || Boolean(state.errand?.halt);
  if (!canResume && !(state.ended === "cancelled" && isPausable)) throw conflict(state, "resumed");
}
