import { inspect } from "node:util";
import { type Logger, redactText } from "@proofloop/engine";
import { isOutage, messageOf } from "@proofloop/engine/protocol";
import { pino } from "pino";

const OUTAGE_NOTE_MS = 10_000;
const FOR_MACHINES = new Set(["level", "time", "pid", "hostname", "task", "owner", "check", "status"]);

/** A person at a terminal gets sentences. */
function forPeople(line: string): string {
  const { msg, ...fields }: Record<string, unknown> = JSON.parse(line);
  const details = Object.entries(fields).flatMap(([name, value]) =>
    FOR_MACHINES.has(name) ? [] : `${name}: ${value}`,
  );
  return details.length > 0 ? `${msg} (${details.join(", ")})\n` : `${msg}\n`;
}

/**
 * Writes JSON lines to standard error, unless that is a terminal, with every key that this process holds blanked.
 * With `onWarning`, it writes nothing, and that gets the warnings and faults as sentences.
 */
export function createLogger(
  keys: () => string[],
  onWarning?: (sentence: string) => void,
): Logger & { warn: Logger["info"] } {
  const isForPeople = onWarning !== undefined || process.stderr.isTTY;
  const log = pino(
    {
      level: onWarning ? "warn" : "info",
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: (line) => redactText(isForPeople ? forPeople(line) : line, keys()) },
    },
    onWarning ? { write: (line: string) => onWarning(line.trimEnd()) } : process.stderr,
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
