import { type Command, Option } from "commander";
import { addLoop } from "./loop.ts";
import {
  guardOption,
  REPOSITORY,
  WHICH_ENGINE,
  withCheckOptions,
  withFollowOptions,
  withTermOptions,
} from "./shared.ts";
import { addSkill } from "./skill.ts";

function addRun(program: Command): void {
  const run = program
    .command("run")
    .summary("do one task, prove it, and leave a branch")
    .description(
      "Do one task in a sandbox, prove it, and leave the change on the branch proofloop/NAME. Your working tree stays as it is.",
    )
    .argument("<task>", "what to do, in quotes; - reads it from standard input")
    .option("--repo <path>", `${REPOSITORY}; also a git URL, or owner/name on GitHub`)
    .option("--branch <name>", "the branch, tag or commit to start from (default: HEAD)")
    .option("--uncommitted", "make your uncommitted work part of the change")
    .option("-y, --yes", "approve the plan unseen")
    .option("--review", "wait for your review of the change before delivery")
    .option("--workflow <name>", "task (default), quick, swarm, or one of your own")
    .option("--executor <name>", "the outside agent that does every agent's work, such as claude-code")
    .addOption(guardOption("ask"))
    .addHelpText(
      "after",
      `
Examples:
  proofloop run "Fix the date parser, with a test"
  proofloop run - --yes --check "npm test" --max-cost 2 --json < task.md`,
    );
  withFollowOptions(withTermOptions(run)).action(async (task: string, options: unknown) => {
    const { runCommand } = await import("../commands/run.ts");
    process.exitCode = await runCommand(task, options);
  });
}

function addProve(program: Command): void {
  const prove = program
    .command("prove")
    .summary("prove a change by running the checks, with no model")
    .description("Prove HEAD against BASE by running the checks, with no model and no server.")
    .argument("<base>", "the commit, branch or tag to compare with")
    .argument("[head]", "the commit, branch or tag to prove (default: the working tree)")
    .option("--repo <path>", REPOSITORY);
  withCheckOptions(prove)
    .option("--hunk-seconds <seconds>", "the time for finding which hunks a test defends; 0 for none", "60")
    .option("--json", "print the proof as JSON")
    .addHelpText(
      "after",
      `
Examples:
  proofloop prove HEAD
  proofloop prove main my-branch --check "npm test"

Exit codes: 0 proven or passing, 1 failed, 2 wrong usage or input, 3 disputed or
unchecked.`,
    )
    .action(async (base: string, head: string | undefined, options) => {
      const { proveCommand } = await import("../commands/prove.ts");
      process.exitCode = await proveCommand(base, head, options);
    });
}

function addBatch(program: Command): void {
  program
    .command("batch")
    .summary("run a file of tasks")
    .description("Queue a file of tasks, and follow them until each has ended or waits for a person.")
    .argument("<file>", "JSONL with one task a line, or YAML with a list of tasks or a whole batch")
    .option("--repo <path>", `for tasks that name none, ${REPOSITORY}`)
    .option("--concurrency <count>", "the most tasks to run at once")
    .option("--output <file>", "write a row for each task to a .csv or .jsonl file")
    .option("--json", "print the batch as JSON at the end")
    .addOption(new Option("--detach", "leave the batch to the running server, and print its id").conflicts("output"))
    .option("--dry-run", "check the file, print the batch without its keys, and start nothing")
    .option("--idempotency-key <key>", "with a key that was used before, follow that batch and start none")
    .addHelpText(
      "after",
      `
Example:
  proofloop batch tonight.yaml --concurrency 4 --output results.csv

${WHICH_ENGINE}

Exit codes: 0 all complete, 1 any failed, 2 wrong usage or input, 3 any needs a
person.`,
    )
    .action(async (file: string, options: unknown) => {
      const { batchCommand } = await import("../commands/batch.ts");
      process.exitCode = await batchCommand(file, options);
    });
}

export function addWorkCommands(program: Command): void {
  addRun(program);
  addLoop(program);
  addProve(program);
  addBatch(program);
  addSkill(program);
}
