import type { OpenWait, Task } from "@proofloop/engine/protocol";
import { ageOf, dollars, facts, oneLine, spending, table } from "./text.ts";

const TITLE_CHARACTERS = 80;

export function describeTasks(tasks: Task[]): string[] {
  const rows = tasks.map(({ name, status, swarm, cost, createdAt, title }) => [
    oneLine(name),
    status,
    swarm ? `${swarm.progress}%` : "-",
    dollars(cost),
    ageOf(createdAt),
    oneLine(title, TITLE_CHARACTERS),
  ]);
  return table([["NAME", "STATUS", "PROGRESS", "COST", "AGE", "TITLE"], ...rows]);
}

function awaited(wait: OpenWait): string {
  switch (wait.kind) {
    case "plan":
      return "approval of its plan";
    case "review":
      return "a review of its change";
    case "command":
      return `approval of \`${wait.command}\`. ${wait.reason}`;
    case "question":
      return `an answer: ${wait.question}`;
    case "key":
      return `a key. ${wait.reason}`;
  }
}

/** A task's latest result and error stay when it goes on, so each counts only under its own status. */
export function describeTask(task: Task, serverUrl: string): string[] {
  const { id, name, title, status, waiting, proof, result, error, repo, model, createdAt } = task;
  return [
    oneLine(`${name}: ${title}`),
    ...facts({
      Status: status,
      "Waits for": waiting && `${waiting.unit ? `(${waiting.unit}) ` : ""}${awaited(waiting)}`,
      Error: status === "error" && error && `${error.code}: ${error.message}`,
      Proof: proof && `${proof.verdict}. ${proof.findings[0]?.message ?? ""}`,
      Branch: status === "complete" && result?.branch,
      "Pull request": status === "complete" && result?.pullRequestUrl,
      Repository: repo,
      Model: model,
      Spent: spending(task),
      Started: `${ageOf(createdAt)} ago`,
      Page: `${serverUrl}/tasks/${id}`,
    }),
  ];
}
