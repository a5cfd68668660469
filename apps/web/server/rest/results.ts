import type { Task } from "@proofloop/engine/protocol";
import { toCsv } from "./csv.ts";

/** A task's latest result and error stay when it goes on, so each counts only under its own status. */
function rowOf({ id, ref, name, title, status, repo, proof, result, error, waiting, tokensUsed, cost }: Task): object {
  const delivered = status === "complete" ? result : undefined;
  const failure = status === "error" ? error : undefined;
  return {
    id,
    ref,
    name,
    title,
    repo,
    status,
    verdict: proof?.verdict ?? null,
    branch: delivered?.branch ?? null,
    pullRequestUrl: delivered?.pullRequestUrl ?? null,
    filesChanged: delivered?.filesChanged.length ?? null,
    summary: delivered?.summary ?? null,
    waitingFor: waiting?.kind ?? null,
    errorCode: failure?.code ?? null,
    errorMessage: failure?.message ?? null,
    tokensUsed,
    cost,
  };
}

export const RESULT_FORMATS = {
  jsonl: {
    type: "application/jsonl",
    write: (tasks: Task[]) => tasks.map((task) => `${JSON.stringify(rowOf(task))}\n`).join(""),
  },
  csv: {
    type: "text/csv; charset=utf-8",
    write: (tasks: Task[]) => toCsv(tasks.map(rowOf), { isStart: true }),
  },
};
