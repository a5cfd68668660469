#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { printable } from "./terminal.ts";
import { addAnswerCommands } from "./usage/answers.ts";
import { addServerCommands } from "./usage/server.ts";
import { addWorkCommands } from "./usage/work.ts";

const EXIT_FAILED = 1;
const EXIT_WRONG_INPUT = 2;

// usage/ only describes the commands. Each is loaded when it runs, so that --help answers at once.
const program = new Command("proofloop")
  .description("Coding agents whose work is proved by running the checks.")
  .version(version, "-V, --version", "print the version")
  .showHelpAfterError("(add --help for usage)")
  .exitOverride()
  .addHelpText(
    "after",
    `
To begin, in a git repository:
  export PROOFLOOP_ANTHROPIC_KEY=...
  proofloop run "Fix the date parser, with a test"

Exit codes: 0 done, 1 failed, 2 wrong usage or input, 3 needs a person.`,
  );
addWorkCommands(program.commandsGroup("Work:"));
addAnswerCommands(program.commandsGroup("Your tasks:"));
addServerCommands(program.commandsGroup("The installation:"));
program.helpCommand("help [command]", "describe a command");

// A reader that has seen enough, such as `head`, is no reason to drop the work.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
});
// Nor is a log that can't be written, as on a full disk.
process.stderr.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_INPUT;
  } else {
    const { isProblem } = await import("@proofloop/engine/protocol");
    console.error(isProblem(error) ? `proofloop: ${printable(error.message)}` : error);
    process.exitCode = isProblem(error) ? EXIT_WRONG_INPUT : EXIT_FAILED;
  }
}
// Next keeps timers and watchers that would hold the process open.
process.exit();
