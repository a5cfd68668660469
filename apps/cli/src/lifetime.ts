import { constants } from "node:os";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const SECRET_SETTING = /^PROOFLOOP_(.*(KEY|TOKEN|SECRETS?)|DATABASE_URL|REDIS_URL)$/;

/** Gives the settings, and takes the secret ones out of the environment, which whatever a library starts inherits. */
export function takeSettings(): NodeJS.ProcessEnv {
  const settings = { ...process.env };
  for (const name of Object.keys(settings)) if (SECRET_SETTING.test(name)) delete process.env[name];
  return settings;
}

export interface Stopping {
  signal: AbortSignal;
  /** Gives the exit code that a shell expects after that signal. */
  told: Promise<number>;
}

/** From now on, Ctrl-C and its like no longer end the process by themselves. */
export function listenForStop(): Stopping {
  const stopper = new AbortController();
  const told = new Promise<number>((resolve) => {
    // The listeners stay, because Ctrl-C arrives twice: from the terminal, and again through npm.
    for (const name of STOP_SIGNALS) {
      process.on(name, () => {
        resolve(128 + constants.signals[name]);
        stopper.abort();
      });
    }
  });
  return { signal: stopper.signal, told };
}
