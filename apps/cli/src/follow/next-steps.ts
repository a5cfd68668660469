import type { Task } from "@proofloop/engine/protocol";
import { oneLine, table } from "../runs/text.ts";

type Step = [command: string, does: string];

function stepsFor({ name, status, waiting, error, result, repo, skill }: Task, goOn: string): Step[] {
  if (skill) return [[`proofloop skill resume ${name}`, "shows the build, and goes on with it"]];
  const [approve, reject] = [`proofloop approve ${name}`, `proofloop reject ${name}`];
  const message = `proofloop message ${name} "..."`;
  const patch: Step = [`proofloop runs show ${name} --patch`, "prints the change so far"];
  switch (waiting?.kind) {
    case "plan":
      return [
        [approve, "carries out the plan"],
        [message, "has it revised"],
        [reject, "cancels the task"],
      ];
    case "review":
      return [patch, [approve, "delivers it"], [message, "asks for more"], [reject, "cancels the task"]];
    case "command":
      return [
        [approve, "runs the command"],
        [reject, "refuses it, and the agent goes on"],
      ];
    case "question":
      return [[message, "answers it"]];
    case "key":
      return [[goOn, "goes on, once the engine has a key, as in PROOFLOOP_ANTHROPIC_KEY"]];
  }
  if (status === "complete") {
    const isHere = repo?.startsWith("/") && result?.branch;
    return isHere
      ? [
          [`git show ${result.branch}`, "shows the change"],
          [`git merge ${result.branch}`, "takes it"],
        ]
      : [];
  }
  if (status !== "error" || !error?.recoverable) return [patch, [message, "reopens the task"]];
  const more = error.code === "budget_exceeded" ? ", with a higher --budget or --max-cost" : "";
  return [[goOn, `goes on${more}`], [message, "goes on with your advice"], patch];
}

/** What to type next, for a task at rest. */
export function nextSteps(task: Task, goOn = `proofloop resume ${task.name}`): string[] {
  return table(stepsFor(task, goOn).map(([command, does]) => [`  ${oneLine(command)}`, `# ${does}`]));
}
