import type {
  ConflictRecord,
  SentMail,
  SwarmReport,
  SwarmSummary,
  UnitStatus,
  UnitSummary,
} from "@proofloop/engine/protocol";
import { drawGraph } from "./graph.ts";
import { dollars, oneLine, section, table, timeOfDay } from "./text.ts";

const BAR_WIDTH = 20;
const SHOWN_MESSAGES = 30;

const MARKS: Record<UnitStatus, string> = {
  queued: "○",
  running: "●",
  blocked: "?",
  done: "✓",
  failed: "✗",
  stopped: "■",
  split: "◇",
};
const ALWAYS_COUNTED: UnitStatus[] = ["queued", "running", "done", "failed"];

function strip({ progress, units }: SwarmSummary, cost: number | null): string {
  const counts = [...ALWAYS_COUNTED, "blocked" as const, "stopped" as const].flatMap((status) => {
    const { length } = units.filter((unit) => unit.status === status);
    return length > 0 || ALWAYS_COUNTED.includes(status) ? `${length} ${status}` : [];
  });
  const bar = "█".repeat(Math.floor((BAR_WIDTH * progress) / 100)).padEnd(BAR_WIDTH, "░");
  return `${bar} ${progress}%  ${counts.join(", ")}${cost === null ? "" : `  ${dollars(cost)}`}`;
}

function graph(units: UnitSummary[]): string[] {
  return table(
    drawGraph(units, ({ status }) => MARKS[status]).map(({ drawing, node }) => [
      drawing,
      oneLine(node.id),
      node.attempt > 1 ? `${node.status} (attempt ${node.attempt})` : node.status,
      `${node.progress}%`.padStart(4),
      node.cost === null ? "" : dollars(node.cost),
      oneLine(node.title, 40),
      node.dependsOn.length > 0 ? oneLine(`after ${node.dependsOn.join(", ")}`, 60) : "",
      node.status === "done" ? "" : oneLine(node.activity, 80),
    ]),
  );
}

function describeConflict({
  kind,
  subject,
  unit,
  others,
  detail,
  policy,
  resolution,
  settled,
}: ConflictRecord): string[] {
  const state = settled ? "settled" : "open";
  return [
    oneLine(`${kind} ${subject}: ${unit} against ${others.join(", ") || "the task's files"} (${policy}, ${state})`),
    `    ${oneLine(detail)}`,
    ...(resolution ? [`    ${oneLine(`${resolution.by}: ${resolution.text}`)}`] : []),
  ];
}

function describeMail({ at, from, to, type, text }: SentMail): string[] {
  return [timeOfDay(at), oneLine(`${from} → ${to}`), type, oneLine(text)];
}

/** `cost` is the whole task's, which includes the overseer's and the senior's. */
export function describeSwarm(
  summary: SwarmSummary,
  { messages, conflicts }: SwarmReport,
  cost: number | null,
): string[] {
  const cut =
    messages.length > SHOWN_MESSAGES ? ` (the last ${SHOWN_MESSAGES} of ${messages.length}; --json has all)` : "";
  return [
    "",
    strip(summary, cost),
    ...section("Units", graph(summary.units)),
    ...section("Conflicts", conflicts.flatMap(describeConflict)),
    ...section(`Messages${cut}`, table(messages.slice(-SHOWN_MESSAGES).map(describeMail))),
  ];
}
