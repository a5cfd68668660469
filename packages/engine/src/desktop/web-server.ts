import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Sandbox } from "../ports/sandbox.ts";
import { DesktopFault, failedToStart } from "./fault.ts";

const START_MS = 60_000;
const POLL_MS = 100;

/** Starts a project's server, which lives as long as the sandbox, and gives its port: the one named, or else its lowest. */
export async function startWebServer(
  sandbox: Sandbox,
  { command, port, signal }: { command: string; port?: number; signal: AbortSignal },
): Promise<number> {
  const earlier = await sandbox.ports();
  // A command may leave its server in the background, and end.
  const program = await sandbox.startProgram(`(${command}\n) >&2 || exit; exec sleep infinity`, { BROWSER: "none" });
  let hasFailed = false;
  void program.output[Symbol.asyncIterator]()
    .next()
    .then(() => {
      hasFailed = true;
    });
  for (
    const began = Date.now();
    !hasFailed && Date.now() - began < START_MS;
    await sleep(POLL_MS, undefined, { signal })
  ) {
    const found = (await sandbox.ports()).find((each) => (port ? each === port : !earlier.includes(each)));
    if (found) return found;
  }
  const isLate = !hasFailed;
  const { complaint } = await program.stop();
  if (!isLate) throw failedToStart(`\`${command}\``, stripVTControlCharacters(complaint));
  throw new DesktopFault(
    `\`${command}\` opened ${port ? `no port ${port}` : "no port"} within ${START_MS / 1000} seconds. Check \`preview\` in .proofloop/config.yaml.`,
  );
}
