import { type Command, Option } from "commander";

export const TASK_NAME = "the task's name, such as gentle-fox-42, or its id";
export const REPOSITORY = "the repository (default: the one that holds the current folder)";

export const WHICH_ENGINE = `It uses the server at PROOFLOOP_URL, else the one that runs on the data folder
(PROOFLOOP_HOME), else it runs the engine itself.`;

const FOLLOWS_A_TASK = `
${WHICH_ENGINE}
On a terminal it asks for approvals and answers. In a pipe, or with --json, it
ends there instead. Ctrl-C loses nothing: \`proofloop resume NAME\` goes on.

Exit codes: 0 complete, 1 failed, 2 wrong usage or input, 3 needs a person.`;

export function guardOption(usual: "ask" | "deny"): Option {
  const description = `what follows a destructive command (default: ${usual})`;
  return new Option("--on-guard <action>", description).choices(["ask", "deny", "abort"]);
}

export function withCheckOptions(command: Command): Command {
  return command
    .option("--setup <command>", "what prepares a fresh checkout (default: the repository's settings, else detected)")
    .option(
      "--check <command>",
      "a check to run; repeat it for several (default: as for --setup)",
      (check: string, earlier: string[] = []) => [...earlier, check],
    );
}

/** What can be set when a task starts, and corrected when it goes on. `TermOptions` reads them. */
export function withTermOptions(command: Command): Command {
  return withCheckOptions(command)
    .option("--model <model>", "as provider/model, or opus, sonnet or haiku")
    .option("--budget <tokens>", "the most tokens for the whole task")
    .option("--max-cost <dollars>", "the most US dollars for the whole task");
}

export function withFollowOptions(command: Command): Command {
  return command
    .option("--detach", "leave the task to the running server, and don't wait")
    .option("--json", "print the task as JSON when it ends or waits, and ask nothing")
    .addHelpText("after", FOLLOWS_A_TASK);
}
