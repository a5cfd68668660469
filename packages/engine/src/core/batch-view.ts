import { type BatchSummary, isAtRest, type Status, waitsForPerson } from "../protocol/index.ts";

interface Member {
  id: string;
  status: Status;
  afterId: string | null;
}

/** `members` are in the batch's order, so each comes after the one that it builds on. */
export function batchProgress(members: Member[]): Pick<BatchSummary, "done" | "counts"> {
  const waiting = new Set<string | null>();
  const counts: BatchSummary["counts"] = {};
  for (const { id, status, afterId } of members) {
    counts[status] = (counts[status] ?? 0) + 1;
    if (waitsForPerson(status) || (status === "queued" && waiting.has(afterId))) waiting.add(id);
  }
  return { counts, done: members.every(({ id, status }) => isAtRest(status) || waiting.has(id)) };
}
