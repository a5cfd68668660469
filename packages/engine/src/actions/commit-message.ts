import type { RunState } from "../core/state.ts";
import { taskOf } from "../core/task-view.ts";
import { oneLine } from "../core/title.ts";
import { isEngineLine, type Proof } from "../protocol/index.ts";

function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .trim();
}

/** The summary is a model's, so a line of it that would pass for the engine's is set as a quotation. */
export function defaultMessage(state: RunState): string {
  const lines = tidy(`${taskOf(state).title}\n\n${state.work?.summary.trim() ?? ""}`).split("\n");
  return lines.map((line) => (isEngineLine(line) ? `> ${line}` : line)).join("\n");
}

/** Null unless the person gave one with their approval. */
export function editedMessage({ delivery }: RunState): string | null {
  return tidy(delivery.message ?? "") || null;
}

export function proofLines({ verdict, checks }: Proof): string {
  const evidence = checks.map(({ command, passed }) => `- ${oneLine(command)}: ${passed ? "passed" : "failed"}`);
  return [`Proof: ${verdict}`, ...evidence].join("\n");
}
