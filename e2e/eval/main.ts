// Runs tasks in SWE-bench's form on a running server, and writes predictions for its harness. See docs/eval.md.
import { isProblem, messageOf } from "@proofloop/engine/protocol";
import { createProgress } from "../../apps/cli/src/batch/progress.ts";
import { follow } from "../../apps/cli/src/commands/batch.ts";
import { reachEngine } from "../../apps/cli/src/engine/reach.ts";
import { print, printable, printableJson } from "../../apps/cli/src/terminal.ts";
import { readInstances } from "./instances.ts";
import { readOptions } from "./options.ts";
import { writeResults } from "./results.ts";
import { submit } from "./submit.ts";

const PATIENCE_MINUTES = 10;
const EXIT_INTERRUPTED = 130;

const progress = createProgress(process.stderr);

async function main(): Promise<void> {
  // npm starts a script in the package's folder, and tells where the person was.
  const options = readOptions(process.argv.slice(2), process.env.INIT_CWD ?? "");
  const instances = await readInstances(options.file);
  const { client } = await reachEngine({
    otherwise: "fail",
    patienceMs: PATIENCE_MINUTES * 60_000,
    onOutage: (cause) => progress.note(`The server is away (${cause}). Trying for ${PATIENCE_MINUTES} minutes.`),
  });
  // Fetching can take an hour, so a wrong address or token is found first.
  await client.bytes("/batches?limit=1");
  const batches = await submit(instances, { client, progress, options });
  for (const id of batches) await follow(client, id, progress).finally(progress.rest);
  await print(printableJson(await writeResults(client, { instances, batches, out: options.out })));
  progress.note(`The predictions are in ${options.out}. Only SWE-bench's harness can tell which solve their task.`);
}

process.once("SIGINT", () => {
  progress.rest();
  progress.note("Tasks that were queued go on. Repeat the command to follow them, at no further cost.");
  process.exit(EXIT_INTERRUPTED);
});

try {
  await main();
} catch (error) {
  console.error(printable(messageOf(error)));
  process.exitCode = isProblem(error) && error.code !== "unavailable" ? 2 : 1;
}
