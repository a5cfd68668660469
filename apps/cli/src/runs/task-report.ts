import type { OpenWait, Task } from "@proofloop/engine/protocol";
import { ageOf, dollars, facts, indented, oneLine, section, spending, table } from "./text.ts";

const TITLE_CHARACTERS = 80;
const MOST_LINES = 40;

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
export function describeTask(task: Task, serverUrl?: string): string[] {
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
      Page: serverUrl && `${serverUrl}/tasks/${id}`,
    }),
  ];
}

/** All that a person needs to read before they answer. What they would approve is never cut short. */
export function describeWait({ waiting, plan, proof }: Task): string[] {
  const whole = (text: string): string[] => indented(text, Number.POSITIVE_INFINITY);
  const whose = waiting?.unit ? ` (${oneLine(waiting.unit)})` : "";
  switch (waiting?.kind) {
    case "plan": {
      if (waiting.form) return ["Decisions wait for your confirmation."];
      const steps = (plan?.steps ?? []).map(
        ({ title, files, risk }, place) => `${place + 1}. ${title} (${[`${risk} risk`, ...files].join(", ")})`,
      );
      const risks = (plan?.risks ?? []).map((risk) => `Risk: ${risk}`);
      return ["Plan", ...whole([plan?.summary, ...steps, ...risks].join("\n"))];
    }
    case "command":
      return [`Command${whose}`, ...whole(waiting.command), oneLine(waiting.reason)];
    case "question":
      return [`Question${whose}`, ...whole(waiting.question)];
    case "review":
      return [
        `Proof: ${proof?.verdict ?? "none"}`,
        ...(proof?.findings ?? []).flatMap(({ message }) => whole(message)),
      ];
    default:
      return [];
  }
}

/** A task at rest: its facts, and then what it did or what it waits for. */
export function describeOutcome(task: Task): string[] {
  const result = task.status === "complete" ? task.result : undefined;
  const files = (result?.filesChanged ?? []).map(
    ({ path, additions, deletions }) => `${oneLine(path)} (+${additions} -${deletions})`,
  );
  const wait = describeWait(task);
  return [
    ...describeTask(task),
    ...section("Summary", indented(result?.summary ?? "", MOST_LINES)),
    ...section("Changed", indented(files.join("\n"), MOST_LINES)),
    ...(wait.length > 0 ? ["", ...wait] : []),
  ];
}
