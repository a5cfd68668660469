import type { RunState } from "../core/state.ts";
import { taskOf } from "../core/task-view.ts";
import { oneLine } from "../core/title.ts";
import { isEngineLine, type Proof, withoutControls } from "../protocol/index.ts";

function tidy(text: string): string {
  return withoutControls(text.replace(/\r\n?/g, "\n")).trim();
}

/** The summary is a model's, so a line of it that would pass for the engine's is set as a quotation. */
export function defaultMessage(state: RunState): string {
  const lines = tidy(`${taskOf(state).title}\n\n${state.work?.summary.trim() ?? ""}`).split("\n");
  return lines.map((line) => (isEngineLine(line) ? `> ${line}` : line)).join("\n");
}

/** What a commit and a pull request say of the change. `summary` lacks the title. */
export function describeDelivery(state: RunState): { message: string; summary: string; isPersons: boolean } {
  const edited = tidy(state.delivery.message ?? "");
  if (edited) return { message: edited, summary: edited.replace(/^[^\n]*/, ""), isPersons: true };
  return { message: defaultMessage(state), summary: state.work?.summary ?? "", isPersons: false };
}

export function proofLines({ verdict, checks }: Proof): string {
  const evidence = checks.map(({ command, passed }) => `- ${oneLine(command)}: ${passed ? "passed" : "failed"}`);
  return [`Proof: ${verdict}`, ...evidence].join("\n");
}
