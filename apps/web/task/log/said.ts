import type { RunEvent } from "@proofloop/engine/protocol";

export interface Said {
  seq: number;
  text: string;
}

/** What the person has just sent, whether it became a message, a queued one or an answer. */
export function saidIn(event: RunEvent): Said[] {
  const isNew = event.type === "message_sent" && event.queuedId === undefined;
  const isSaid = isNew || event.type === "message_queued" || event.type === "wait_answered";
  return isSaid ? [{ seq: event.seq, text: event.text }] : [];
}
