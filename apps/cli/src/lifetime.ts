import { type Config, readConfig } from "@proofloop/worker";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const SECRET_SETTING = /^PROOFLOOP_(.*(KEY|TOKEN|SECRETS?)|DATABASE_URL|REDIS_URL)$/;

/** Readies this process to run until it is told to stop. */
export function beginLongRun(): { config: Config; toldToStop: Promise<unknown> } {
  const config = readConfig(process.env);
  // Whatever a library starts inherits this environment.
  for (const name of Object.keys(process.env)) if (SECRET_SETTING.test(name)) delete process.env[name];
  // The listeners stay, because Ctrl-C arrives twice: from the terminal, and again through npm.
  const toldToStop = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
  return { config, toldToStop };
}
