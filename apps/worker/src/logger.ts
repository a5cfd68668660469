import { inspect } from "node:util";
import { type Logger, redactText } from "@proofloop/engine";
import { pino } from "pino";

/** Writes JSON lines to standard error, with every key that this process holds blanked. */
export function createLogger(keys: () => string[]): Logger {
  const log = pino({ base: null }, process.stderr);
  return {
    // Only the stack, because an error's other fields can hold a whole request.
    fault: (error, context) =>
      log.error({ fault: redactText(error instanceof Error ? `${error.stack}` : inspect(error), keys()) }, context),
  };
}
