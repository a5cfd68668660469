import { inspect } from "node:util";
import { type Logger, redactText } from "@proofloop/engine";
import { isOutage, messageOf } from "@proofloop/engine/protocol";
import { pino } from "pino";

const OUTAGE_NOTE_MS = 10_000;

/** Writes JSON lines to standard error, with every key that this process holds blanked. */
export function createLogger(keys: () => string[]): Logger & { warn: Logger["info"] } {
  const log = pino(
    { formatters: { level: (level) => ({ level }) }, hooks: { streamWrite: (line) => redactText(line, keys()) } },
    process.stderr,
  );
  let outageNotedAt = 0;
  return {
    info: (message, fields) => log.info(fields, message),
    warn: (message, fields) => log.warn(fields, message),
    fault(error, context) {
      // Only the stack, because an error's other fields can hold a whole request.
      if (!isOutage(error)) return log.error({ fault: error instanceof Error ? error.stack : inspect(error) }, context);
      // Every run and routine meets the same outage.
      if (Date.now() - outageNotedAt < OUTAGE_NOTE_MS) return;
      outageNotedAt = Date.now();
      log.warn({ outage: messageOf(error) }, context);
    },
  };
}
