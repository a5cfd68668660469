import type { Command } from "commander";
import { guardOption, REPOSITORY, WHICH_ENGINE, withTermOptions } from "./shared.ts";

export function addLoop(program: Command): void {
  const loop = program
    .command("loop")
    .summary("have a team work on a goal until its supervisor signs off")
    .description(
      "Have a team of agents work on a goal until its supervisor signs off on evidence, and leave the change on the branch proofloop/NAME. The team is in .claude-looper/configuration.json, if there is one.",
    )
    .argument("[goal]", "in quotes; - reads it from standard input (default: go on from .claude-looper/state.json)")
    .option("--repo <path>", REPOSITORY)
    .option("--init", "write the default team to .claude-looper, and start nothing")
    .option("--team <name>", "another workflow of that file than default-workflow")
    .option("--from <file>", "go on from this state file, such as one that was set aside")
    .option("--uncommitted", "make your uncommitted work part of the change")
    .option("--review", "wait for your review of the change before delivery")
    .addOption(guardOption("deny"));
  withTermOptions(loop)
    .option("--json", "print the task as JSON when it ends or waits, and ask nothing")
    .addHelpText(
      "after",
      `
Examples:
  proofloop loop "Add CSV export, with tests" --max-cost 20
  proofloop loop                  # goes on after Ctrl-C, a crash or a reboot
  proofloop loop --max-cost 40    # the same, with a new total

${WHICH_ENGINE}

Exit codes: 0 complete, 1 failed, 2 wrong usage or input, 3 needs a person.`,
    )
    .action(async (goal: string | undefined, options: unknown) => {
      const { loopCommand } = await import("../commands/loop.ts");
      process.exitCode = await loopCommand(goal, options);
    });
}
