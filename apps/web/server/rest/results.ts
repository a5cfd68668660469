import type { Task } from "@proofloop/engine/protocol";
import { stringify } from "csv-stringify/sync";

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
  // The BOM is what makes Excel read UTF-8, and a model's text must never run as a formula.
  csv: {
    type: "text/csv; charset=utf-8",
    write: (tasks: Task[]) =>
      stringify(tasks.map(rowOf), {
        header: true,
        bom: true,
        escape_formulas: true,
        record_delimiter: "windows",
        quoted_match: /[\r\n;]/,
      }),
  },
};
