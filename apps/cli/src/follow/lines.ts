import { counted, isAtRest, type PublicEvent, type PublicEventBody } from "@proofloop/engine/protocol";
import { oneLine } from "../runs/text.ts";

type DataOf = { [Body in PublicEventBody as Body["type"]]: Body["data"] };

/** The lines that tell of an event. A type with no entry is not told. The outcome is told from the task itself. */
const LINES: { [Type in keyof DataOf]?: (data: DataOf[Type]) => string[] } = {
  status: ({ status, message }) => (isAtRest(status) || status === "queued" ? [] : [message]),
  plan: ({ summary, steps }) => [`Planned ${counted(steps.length, "step")}: ${summary}`],
  file_diff: ({ path, additions, deletions }) => [`Changed ${path} (+${additions} -${deletions})`],
  terminal({ command, exitCode, unit }) {
    if (exitCode === undefined) return [];
    const ending = exitCode === null ? "stopped" : `exit ${exitCode}`;
    return [`${unit ? `(${unit}) ` : ""}$ ${oneLine(command, 200)} (${ending})`];
  },
  verification: ({ verdict, findings }) => [`Proof: ${verdict}. ${findings[0]?.message ?? ""}`],
  notice: ({ message }) => message.split("\n"),
  retry: ({ message, delayMs }) => [`Trying again in ${Math.ceil(delayMs / 1000)} s. ${message}`],
  hand_off({ from, to, tool, input }) {
    const said = Object.values(input).flat();
    const text = said.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join("; ");
    const heading = `${from ?? "(engine)"}${to.length > 0 ? ` -> ${to.join(", ")}` : ""}: ${tool}`;
    return [text ? `${heading}: ${oneLine(text, 200)}` : heading];
  },
  swarm: ({ units }) => [
    `${units.filter(({ status }) => status === "done").length} of ${counted(units.length, "unit")} done`,
  ],
};

function toldBy<Type extends keyof DataOf>(type: Type, data: DataOf[Type]): string[] {
  return (Object.hasOwn(LINES, type) && LINES[type]?.(data)) || [];
}

/** Each is safe to print, and is one line. */
export function linesOf({ type, data }: PublicEvent): string[] {
  return toldBy(type, data).map((line) => oneLine(line, 500));
}
