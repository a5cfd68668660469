import { serve } from "@proofloop/web/server";
import { beginLongRun } from "../lifetime.ts";

/** `proofloop serve`. Resolves once it has been told to stop, and has. */
export async function serveCommand(options: { dev: boolean }): Promise<void> {
  const { config, toldToStop } = beginLongRun();
  const { url, token, stop } = await serve(config, options);
  const link = `${url}/login#token=${config.token ? "<the value of PROOFLOOP_TOKEN>" : token}`;
  console.log(
    `\nProofloop is ready. Open this link to sign in:\n\n  ${link}\n\nIts data is in ${config.home}. Stop it with Ctrl-C.`,
  );

  await toldToStop;
  await stop();
  console.log("Stopped. Tasks that were running go on at the next start.");
}
