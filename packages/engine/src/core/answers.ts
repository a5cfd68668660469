import { type EventBody, Problem, type Wait } from "../protocol/index.ts";
import type { RunState } from "./state.ts";
import { statusOf } from "./task-view.ts";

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

export function requireSameWait(state: RunState, waitingId: string | undefined): void {
  if (waitingId === undefined || waitingId === state.wait?.id) return;
  throw new Problem("conflict", "The task no longer waits for what this answers. Look at it again, then answer anew.");
}

export function approval(state: RunState): EventBody[] {
  const kind = state.wait?.kind;
  if (kind !== "plan" && kind !== "review" && kind !== "command") throw conflict(state, "approved");
  return [{ type: "wait_answered", approved: true, text: "" }];
}

export function rejection(state: RunState, reason: string): EventBody[] {
  const kind = state.wait?.kind;
  if (kind === "command") return [{ type: "wait_answered", approved: false, text: reason }];
  if (kind !== "plan" && kind !== "review") throw conflict(state, "rejected");
  return [{ type: "run_cancelled", reason }];
}

export function messageEvents(state: RunState, text: string): EventBody[] {
  const sent: EventBody = { type: "message_sent", text };
  if (state.wait?.kind === "question") return [{ type: "wait_answered", approved: true, text }];
  // Someone who writes instead of approving wants to be heard before the command runs.
  if (state.wait?.kind === "command") return [sent, { type: "wait_answered", approved: false, text: "" }];
  return [sent];
}

export function cancellation(state: RunState): EventBody[] {
  if (state.ended) throw conflict(state, "cancelled");
  return [{ type: "run_cancelled", reason: "" }];
}

export function requireResumable(state: RunState): void {
  const canResume = state.ended === "error" ? state.error?.recoverable : state.wait?.kind === "key";
  if (!canResume) throw conflict(state, "resumed");
}
