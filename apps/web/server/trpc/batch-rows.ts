import type { Batch, Status, Task, TaskError, Verdict } from "@proofloop/engine/protocol";

const MAX_ERROR_CHARACTERS = 300;

/** What a batch's table shows of a task. A page reads up to 1,000 of them again and again, so plans and proofs stay out. */
export interface BatchRow {
  id: string;
  ref: string | null;
  title: string;
  status: Status;
  verdict: Verdict | null;
  branch: string | null;
  error: TaskError | null;
  waitsForKey: boolean;
  tokensUsed: number;
  cost: number | null;
}

export type BatchView = Omit<Batch, "tasks"> & { tasks: BatchRow[] };

/** A task's latest error stays when it goes on, so it counts only while the task is stopped. */
function rowOf({ id, ref, title, status, proof, result, error, waiting, tokensUsed, cost }: Task): BatchRow {
  return {
    id,
    ref,
    title,
    status,
    verdict: proof?.verdict ?? null,
    branch: result?.branch ?? null,
    error: status === "error" && error ? { ...error, message: error.message.slice(0, MAX_ERROR_CHARACTERS) } : null,
    waitsForKey: waiting?.kind === "key",
    tokensUsed,
    cost,
  };
}

export function withRows(batch: Batch): BatchView {
  return { ...batch, tasks: batch.tasks.map(rowOf) };
}
