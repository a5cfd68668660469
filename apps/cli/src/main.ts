#!/usr/bin/env node
import { Command, CommanderError, Option } from "commander";
import { printable } from "./terminal.ts";

const EXIT_FAILED = 1;
const EXIT_WRONG_INPUT = 2;
const WHICH_SERVER =
  "It talks to PROOFLOOP_URL (default: the local server) with PROOFLOOP_TOKEN (default: the data folder's).";

// Each command is loaded when it runs, so that --help answers at once.
const program = new Command("proofloop")
  .description("Coding agents whose work is proved by running the checks.")
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();

program
  .command("serve")
  .description("serve the IDE and the API, and run tasks, until stopped")
  .option("--dev", "reload the pages when their source changes")
  .action(async ({ dev = false }: { dev?: boolean }) => {
    const { serveCommand } = await import("./commands/serve.ts");
    await serveCommand({ dev });
  });

program
  .command("worker")
  .description("run a team's tasks, with no IDE or API, until stopped")
  .action(async () => {
    const { workerCommand } = await import("./commands/worker.ts");
    await workerCommand();
  });

program
  .command("prove")
  .description("prove HEAD against BASE by running the checks, with no model and no server")
  .argument("<base>", "the commit, branch or tag to compare with")
  .argument("[head]", "the commit, branch or tag to prove (default: the working tree)")
  .option("--repo <path>", "the repository (default: the current folder)")
  .option("--setup <command>", "what prepares a fresh checkout (default: the repository's settings, else detected)")
  .option("--check <command>", "a check to run; repeat it for several", (check: string, earlier: string[] = []) => [
    ...earlier,
    check,
  ])
  .option("--hunk-seconds <seconds>", "the time for finding which hunks a test defends; 0 for none", "60")
  .option("--json", "print the proof as JSON")
  .addHelpText("after", "\nExit codes: 0 proven or passing, 1 failed, 2 wrong usage or input, 3 disputed or unchecked.")
  .action(async (base: string, head: string | undefined, options) => {
    const { proveCommand } = await import("./commands/prove.ts");
    process.exitCode = await proveCommand(base, head, options);
  });

program
  .command("batch")
  .description("queue a file of tasks on a running server, and follow them to their end")
  .argument("<file>", "JSONL with one task a line, or YAML with a list of tasks or a whole batch")
  .option("--repo <path>", "the repository for tasks that name none")
  .option("--concurrency <count>", "the most tasks to run at once")
  .option("--output <file>", "write a row for each task to a .csv or .jsonl file")
  .option("--json", "print the batch as JSON at the end")
  .addOption(new Option("--detach", "print the batch's id, and don't wait").conflicts("output"))
  .option("--dry-run", "check the file, print the batch without its keys, and start nothing")
  .option("--idempotency-key <key>", "with a key that was used before, follow that batch and start none")
  .addHelpText(
    "after",
    `
${WHICH_SERVER}
Exit codes: 0 all complete, 1 any failed, 2 wrong usage or input, 3 any needs a person.`,
  )
  .action(async (file: string, options: unknown) => {
    const { batchCommand } = await import("./commands/batch.ts");
    process.exitCode = await batchCommand(file, options);
  });

const runs = program.command("runs").description("look at the tasks of a running server");

runs
  .command("list")
  .description("list your tasks, newest first")
  .option("--limit <count>", "the most tasks to list, up to 10000", "20")
  .option("--json", "print the tasks as a JSON array")
  .addHelpText("after", `\n${WHICH_SERVER}`)
  .action(async (options: unknown) => {
    const { listCommand } = await import("./commands/runs.ts");
    await listCommand(options);
  });

runs
  .command("show")
  .description("show one task, and for a swarm its units, conflicts and messages")
  .argument("<name>", "the task's name, such as gentle-fox-42, or its id")
  .option("--agent <id>", "show the status, transcript and diff of this unit's agent")
  .addOption(new Option("--watch", "redraw it until it ends or needs a person").conflicts("agent"))
  .option("--json", "print it as JSON")
  .addHelpText(
    "after",
    `
${WHICH_SERVER}
Exit codes: 0 complete or still at work, 1 failed or cancelled, 2 wrong usage or input, 3 needs a person.`,
  )
  .action(async (name: string, options: unknown) => {
    const { showCommand } = await import("./commands/runs.ts");
    process.exitCode = await showCommand(name, options);
  });

program
  .command("doctor")
  .description("check this machine and these settings, and say how to fix what is wrong")
  .option("--json", "print the findings as JSON")
  .action(async (options: { json?: boolean }) => {
    const { doctorCommand } = await import("./commands/doctor.ts");
    process.exitCode = await doctorCommand(options);
  });

program
  .command("move-to-postgres")
  .description("copy a stopped server's embedded database into the empty Postgres at PROOFLOOP_DATABASE_URL")
  .action(async () => {
    const { moveToPostgresCommand } = await import("./commands/move-to-postgres.ts");
    await moveToPostgresCommand();
  });

try {
  await program.parseAsync();
} catch (error) {
  const { isProblem } = await import("@proofloop/engine/protocol");
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_INPUT;
  } else {
    console.error(isProblem(error) ? `proofloop: ${printable(error.message)}` : error);
    process.exitCode = isProblem(error) ? EXIT_WRONG_INPUT : EXIT_FAILED;
  }
}
// Next keeps timers and watchers that would hold the process open.
process.exit();
