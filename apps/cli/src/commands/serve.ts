import { setFlagsFromString } from "node:v8";
import { FolderInUse } from "@proofloop/engine";
import { Problem } from "@proofloop/engine/protocol";
import { serve } from "@proofloop/web/server";
import { readAddress, readConfig } from "@proofloop/worker";
import { listenForStop, takeSettings } from "../lifetime.ts";

async function explainHolder(error: unknown, home: string): Promise<never> {
  const holder = await readAddress(home);
  if (!(error instanceof FolderInUse) || holder?.pid !== error.pid || holder.role === "server") throw error;
  throw new Problem(
    "unavailable",
    `The data folder ${home} is in use by a proofloop command (process ${holder.pid}), which serves the IDE at ${holder.url} while it runs. Wait for it, or stop it with Ctrl-C: its tasks go on once you serve.`,
  );
}

/** `proofloop serve`. Resolves once it has been told to stop, and has. */
export async function serveCommand(options: { dev: boolean }): Promise<void> {
  const config = readConfig(takeSettings());
  const { told } = listenForStop();
  const { url, token, stop } = await serve(config, { ...options, role: "server" }).catch((error: unknown) =>
    explainHolder(error, config.home),
  );
  // On a large machine V8 lets the heap grow fourfold between collections, and an idle server would keep that garbage.
  setFlagsFromString("--heap-growing-percent=50");
  const link = `${url}/login#token=${config.token ? "<the value of PROOFLOOP_TOKEN>" : token}`;
  console.log(
    `\nProofloop is ready. Open this link to sign in:\n\n  ${link}\n\nIts data is in ${config.home}. Stop it with Ctrl-C.`,
  );

  await told;
  await stop();
  console.log("Stopped. Tasks that were running go on at the next start.");
}
