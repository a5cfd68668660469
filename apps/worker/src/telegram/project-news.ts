import { describeEvent, isEmptyDigest, type ProjectState } from "@proofloop/engine/core";
import { type Actor, type Digest, firstOf, type ProjectEvent, type QaReport } from "@proofloop/engine/protocol";
import { bold, clipped } from "./html.ts";
import { report, type Said } from "./said.ts";

const LISTED = 15;
/** A person's own deeds, the start of each job and the like would only be noise. */
const CHATTER: ProjectEvent["type"][] = [
  "item_added",
  "item_moved",
  "stepped_in",
  "merge_ended",
  "block_closed",
  "branch_moved",
];

function section(title: string, lines: string[]): string[] {
  const items = lines.map((line) => `• ${line}`);
  return lines.length > 0 ? [[`${title}:`, ...firstOf(items, LISTED)].join("\n")] : [];
}

export function digestText({
  completed,
  failed,
  rolledBack,
  documents,
  blocks,
  revisions,
  spent,
  left,
}: Digest): string {
  const lines = (entries: Digest["completed"]): string[] =>
    entries.map(({ id, title, note }) => `${id} ${title}${note ? `: ${note.slice(0, 200)}` : ""}`);
  return [
    ...section(
      "Needs you",
      blocks.map((block) => block.slice(0, 300)),
    ),
    ...section("Completed", lines(completed)),
    ...section("Failed", lines(failed)),
    ...section("Rolled back", lines(rolledBack)),
    ...section("Written", lines(documents)),
    `Revisions: ${revisions}. Items left: ${left}. Spent: ${spent.tokens.toLocaleString("en")} tokens, $${spent.cost.toFixed(2)}.`,
  ].join("\n\n");
}

function qaText({ summary, claims, recommendations }: QaReport): string {
  const refuted = claims.filter(({ verified }) => !verified);
  return [
    summary,
    `Claims that hold: ${claims.length - refuted.length} of ${claims.length}.`,
    ...section(
      "Refuted",
      refuted.map(({ claim, evidence }) => `${claim}: ${evidence}`),
    ),
    ...section("Recommended", recommendations),
  ].join("\n\n");
}

function reportOf(project: ProjectState, event: ProjectEvent): [news: string, text: string] | null {
  const { text } = describeEvent(event);
  switch (event.type) {
    case "block_opened":
      // A task tells of its own wait at once, and with buttons.
      return event.block.kind === "decision" ? null : ["is blocked", text];
    case "item_moved":
      return event.status === "completed"
        ? ["has completed an item", `${text} ${project.items.get(event.about)?.title ?? ""}`]
        : null;
    case "rolled_back":
    case "regression_kept":
      return ["had a regression", text];
    case "qa_passed":
      return event.news.length > 0 ? ["QA has found something", text] : null;
    case "qa_reported":
      return ["QA report", qaText(event.report)];
    case "document_written":
      return [`has written ${event.about}`, `${event.title}\n\n${event.text.slice(0, 3000)}`];
    case "digest_written":
      return isEmptyDigest(event.digest) ? null : ["while you were away", digestText(event.digest)];
    default:
      return null;
  }
}

/** What one event of a project gives to tell, and in which agent's chat. */
export function projectNews(project: ProjectState, event: ProjectEvent): { actor: Actor; said: Said[] } {
  const { at, by: actor } = event;
  // A reply steers a task only while the project still follows it.
  const taskId = project.jobs.has(event.taskId ?? "") ? event.taskId : null;
  const [news, text = ""] = reportOf(project, event) ?? [];
  if (news) return { actor, said: report(bold(`${project.name}: ${news}`), text, { at, taskId }) };
  if (actor === "person" || !CHATTER.includes(event.type)) return { actor, said: [] };
  return {
    actor,
    said: [{ level: "normal", html: `${bold(project.name)} ${clipped(describeEvent(event).text, 600)}`, at, taskId }],
  };
}
