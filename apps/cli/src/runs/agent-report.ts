import type { AgentInterface, AgentStatus, TranscriptEntry } from "@proofloop/engine/protocol";
import { printable } from "../terminal.ts";
import { facts, indented, oneLine, section, spending, timeOfDay } from "./text.ts";

/** What the agent says is worth more room than what it is told. */
const SHOWN_LINES = { text: 40, input: 6, result: 6, error: 12 };

export interface AgentRecord extends AgentStatus {
  interface: AgentInterface;
  transcript: TranscriptEntry[];
  patch: string;
}

function describeEntry({ at, kind, tool, text }: TranscriptEntry): string[] {
  const time = timeOfDay(at);
  if (kind === "step") return [`${time}  ── ${oneLine(text)}`];
  if (kind === "call") return [`${time}  call ${oneLine(`${tool} ${text}`)}`];
  return [`${time}  ${kind}`, ...indented(text, SHOWN_LINES[kind])];
}

export function describeAgent(record: AgentRecord): string[] {
  const { id, title, status, progress, attempt, activity, agent, dependsOn, milestones, checks, decisions } = record;
  const { owns, publishes, needs } = record.interface;
  return [
    oneLine(`${id}: ${title}`),
    ...facts({
      Status: `${status}, ${progress}%, attempt ${attempt}`,
      Activity: activity,
      Agent: agent,
      After: dependsOn.join(", "),
      Owns: Object.values(owns).flat().join(", "),
      Publishes: publishes.map(({ name }) => name).join(", "),
      Needs: needs.map(({ name, from }) => `${name} from ${from}`).join(", "),
      Checks: checks.map(({ stage, passed }) => `${stage} ${passed ? "passed" : "failed"}`).join(", "),
      Summary: record.summary,
      "Next step": record.nextStep,
      Spent: spending(record),
    }),
    ...section(
      "Milestones",
      milestones.map((each) => `${each.done ? "✓" : "○"} ${oneLine(each.title)}`),
    ),
    ...section(
      "Decisions",
      decisions.map((text) => `- ${oneLine(text)}`),
    ),
    ...section("Transcript", record.transcript.flatMap(describeEntry)),
    ...section("Diff", record.patch ? printable(record.patch).trimEnd().split("\n") : []),
  ];
}
