import type { Command } from "commander";

export function addServerCommands(program: Command): void {
  program
    .command("serve")
    .summary("serve the IDE and the API")
    .description("Serve the IDE and the API, and run tasks, until stopped. It prints a link that signs you in.")
    .option("--dev", "in a clone, reload the pages when their source changes")
    .addHelpText(
      "after",
      `
Settings:
  PORT, PROOFLOOP_HOST     where it listens (default: 3000, 127.0.0.1)
  PROOFLOOP_HOME           the data folder (default: ~/.proofloop)
  PROOFLOOP_SANDBOX        auto (default), docker, bubblewrap or none
  PROOFLOOP_ANTHROPIC_KEY  a model's key; likewise OPENAI and each other provider`,
    )
    .action(async ({ dev = false }: { dev?: boolean }) => {
      const { serveCommand } = await import("../commands/serve.ts");
      await serveCommand({ dev });
    });

  program
    .command("worker")
    .summary("run a team's tasks")
    .description("Run a team's tasks, with no IDE or API, until stopped.")
    .addHelpText("after", "\nIt needs its server's PROOFLOOP_DATABASE_URL, PROOFLOOP_REDIS_URL and\nPROOFLOOP_SECRET.")
    .action(async () => {
      const { workerCommand } = await import("../commands/worker.ts");
      await workerCommand();
    });

  program
    .command("doctor")
    .summary("check this machine and these settings")
    .description("Check this machine and these settings, and say how to fix what is wrong.")
    .option("--json", "print the findings as JSON")
    .addHelpText("after", "\nExit codes: 0 nothing fails, 1 something does.")
    .action(async (options: { json?: boolean }) => {
      const { doctorCommand } = await import("../commands/doctor.ts");
      process.exitCode = await doctorCommand(options);
    });

  program
    .command("move-to-postgres")
    .summary("copy the embedded database into Postgres")
    .description("Copy a stopped server's embedded database into the empty Postgres at PROOFLOOP_DATABASE_URL.")
    .action(async () => {
      const { moveToPostgresCommand } = await import("../commands/move-to-postgres.ts");
      await moveToPostgresCommand();
    });
}
