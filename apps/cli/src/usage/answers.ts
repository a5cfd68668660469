import { type Command, Option } from "commander";
import { TASK_NAME, WHICH_ENGINE, withFollowOptions, withTermOptions } from "./shared.ts";

function addRuns(program: Command): void {
  const runs = program.command("runs").summary("list your tasks, or show one").description("Look at your tasks.");
  runs
    .command("list")
    .summary("list your tasks, newest first")
    .description("List your tasks, newest first.")
    .option("--limit <count>", "the most tasks to list, up to 10000", "20")
    .option("--json", "print the tasks as a JSON array")
    .addHelpText("after", `\n${WHICH_ENGINE}`)
    .action(async (options: unknown) => {
      const { listCommand } = await import("../commands/runs.ts");
      process.exitCode = await listCommand(options);
    });
  runs
    .command("show")
    .summary("show one task")
    .description("Show one task, and for a swarm its units, conflicts and messages.")
    .argument("<name>", TASK_NAME)
    .option("--agent <id>", "show the status, transcript and diff of this unit's agent")
    .addOption(new Option("--watch", "redraw it until it ends or needs a person").conflicts("agent"))
    .addOption(new Option("--patch", "print its change so far, for `git apply`").conflicts(["agent", "watch", "json"]))
    .option("--json", "print it as JSON")
    .addHelpText(
      "after",
      `
${WHICH_ENGINE}

Exit codes: 0 complete or still at work, 1 failed or cancelled, 2 wrong usage or
input, 3 needs a person. With --patch, 0 whatever the task's status.`,
    )
    .action(async (name: string, options: unknown) => {
      const { showCommand } = await import("../commands/runs.ts");
      process.exitCode = await showCommand(name, options);
    });
}

/** The commands that look at a task or answer it. */
export function addAnswerCommands(program: Command): void {
  const load = () => import("../commands/answer.ts");
  const answer = (name: string, summary: string, description: string): Command =>
    program.command(name).summary(summary).description(description).argument("<name>", TASK_NAME);

  addRuns(program);
  withFollowOptions(
    answer("approve", "say yes to a plan, a command or a review", "Approve what a task waits for, and follow it on."),
  ).action(async (name: string, options: unknown) => {
    process.exitCode = await (await load()).approveCommand(name, options);
  });
  withFollowOptions(
    answer(
      "reject",
      "say no to a plan, a command or a review",
      "At a plan or a review, cancel the task. At a command, refuse it, and follow the task on.",
    ).option("--reason <text>", "why; at a command, the agent is told"),
  ).action(async (name: string, options: unknown) => {
    process.exitCode = await (await load()).rejectCommand(name, options);
  });
  withFollowOptions(
    answer(
      "message",
      "answer, steer or reopen a task",
      "Answer a task's question, ask for another plan or change, steer it or reopen it, and follow it on.",
    ).argument("<text>", "what to say, in quotes; - reads it from standard input"),
  ).action(async (name: string, text: string, options: unknown) => {
    process.exitCode = await (await load()).messageCommand(name, text, options);
  });
  withFollowOptions(
    withTermOptions(
      answer(
        "resume",
        "go on after Ctrl-C, a crash or an error",
        "Follow a task again after Ctrl-C or a crash, or set it going after a recoverable error or a missing key. Only then can its checks, model and budget be corrected.",
      ),
    ),
  ).action(async (name: string, options: unknown) => {
    process.exitCode = await (await load()).resumeCommand(name, options);
  });
  answer("cancel", "stop a task, and keep its work", "Stop a task and all its processes. Its work so far is kept.")
    .option("--json", "print the task as JSON")
    .addHelpText("after", `\n${WHICH_ENGINE}`)
    .action(async (name: string, options: unknown) => {
      process.exitCode = await (await load()).cancelCommand(name, options);
    });
}
