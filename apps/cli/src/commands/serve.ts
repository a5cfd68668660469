import { serve } from "@proofloop/web/server";
import { readConfig } from "@proofloop/worker";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const SECRET_SETTING = /^PROOFLOOP_.*(KEY|TOKEN|SECRET)$/;

/** `proofloop serve`. Resolves once it has been told to stop, and has. */
export async function serveCommand(options: { dev: boolean }): Promise<void> {
  const config = readConfig(process.env);
  // Whatever a library starts inherits this environment.
  for (const name of Object.keys(process.env)) if (SECRET_SETTING.test(name)) delete process.env[name];
  // The listeners stay, because Ctrl-C arrives twice: from the terminal, and again through npm.
  const toldToStop = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });

  const { url, token, stop } = await serve(config, options);
  const link = `${url}/login#token=${config.token ? "<the value of PROOFLOOP_TOKEN>" : token}`;
  console.log(
    `\nProofloop is ready. Open this link to sign in:\n\n  ${link}\n\nIts data is in ${config.home}. Stop it with Ctrl-C.`,
  );

  await toldToStop;
  await stop();
  console.log("Stopped. Tasks that were running go on at the next start.");
}
