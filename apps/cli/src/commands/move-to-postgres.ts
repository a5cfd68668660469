import { existsSync } from "node:fs";
import { join } from "node:path";
import { quoted } from "@proofloop/engine";
import { counted } from "@proofloop/engine/protocol";
import { transferToPostgres } from "@proofloop/engine/transfer";
import { readMove } from "@proofloop/worker";
import { print } from "../terminal.ts";

const KEPT_SECRETS = [
  { variable: "PROOFLOOP_SECRET", file: "secret", purpose: "or saved keys can't be opened" },
  { variable: "PROOFLOOP_TOKEN", file: "token", purpose: "or the owner's token changes" },
  { variable: "PROOFLOOP_CALLBACK_SECRET", file: "callback-secret", purpose: "or callbacks' signatures change" },
];

/** The lines name the files, so that no secret lands in a terminal's history or a log. */
function adviceOnSecrets(home: string): string[] {
  return KEPT_SECRETS.map(({ variable, file, purpose }) => {
    const path = join(home, file);
    return existsSync(path)
      ? `  export ${variable}="$(cat ${quoted(path)})"  # ${purpose}`
      : `  # Keep ${variable} as it was, ${purpose}.`;
  });
}

/** `proofloop move-to-postgres`. */
export async function moveToPostgresCommand(): Promise<void> {
  const { home, databaseUrl } = readMove(process.env);
  await transferToPostgres(home, databaseUrl, (table, rows) => console.error(`${table}: ${counted(rows, "row")}`));
  await print(
    [
      `\nPostgres now holds all that ${home} does. That folder still works by itself.`,
      "Give every server and worker PROOFLOOP_DATABASE_URL, PROOFLOOP_REDIS_URL and the secrets used so far.",
      "Those that you did not set yourself are in files:\n",
      ...adviceOnSecrets(home),
      "\nWorkflows and agents of your own are files in the folder too. Copy them to each web server's.",
    ].join("\n"),
  );
}
