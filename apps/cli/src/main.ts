import { Command, CommanderError } from "commander";

const EXIT_FAILED = 1;
const EXIT_WRONG_INPUT = 2;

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
  .option("--json", "print the proof as JSON")
  .addHelpText("after", "\nExit codes: 0 proven or passing, 1 failed, 2 wrong usage or input, 3 disputed or unchecked.")
  .action(async (base: string, head: string | undefined, options) => {
    const { proveCommand } = await import("./commands/prove.ts");
    process.exitCode = await proveCommand(base, head, options);
  });

try {
  await program.parseAsync();
} catch (error) {
  const { isProblem } = await import("@proofloop/engine/protocol");
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_INPUT;
  } else {
    console.error(isProblem(error) ? `proofloop: ${error.message}` : error);
    process.exitCode = isProblem(error) ? EXIT_WRONG_INPUT : EXIT_FAILED;
  }
}
// Next keeps timers and watchers that would hold the process open.
process.exit();
