import { laneOf, type RunState, titleOf } from "@proofloop/engine/core";
import { firstOf, type OpenWait, type Plan } from "@proofloop/engine/protocol";
import { buttonsFor } from "./buttons.ts";
import { bold, clipped } from "./html.ts";
import { report, type Said } from "./said.ts";

const LISTED_FILES = 20;

export function taskHeading({ name, options, errand }: RunState, news: string): string {
  const subject = errand ? `${errand.duty.subject.slice(0, 20)}, ` : "";
  return `${bold(`${name} ${news}`)}\n${clipped(subject + titleOf(options.task), 500)}`;
}

/** `pages` is where the server is reached from outside, if that is known. */
export function taskLink({ id }: RunState, pages: string | null): string[] {
  return pages ? [`${pages}/tasks/${id}`] : [];
}

function planText({ summary, steps, risks }: Plan): string[] {
  const lines = steps.map(
    ({ title, files, risk }, place) =>
      `${place + 1}. ${title} (${risk} risk${files.length > 0 ? `: ${files.join(", ")}` : ""})`,
  );
  return [summary, lines.join("\n"), risks.map((risk) => `Risk: ${risk}`).join("\n")];
}

export function changeText({ work, proof, files }: RunState): string[] {
  const changes = [...files.values()].map(({ path, additions, deletions }) => `${path} +${additions} −${deletions}`);
  const refuted = proof?.claims.filter(({ verified }) => !verified).map(({ claim }) => `Refuted: ${claim}`) ?? [];
  const verdict = proof ? [`Proof: ${proof.verdict}. ${proof.findings[0]?.message ?? ""}`, ...refuted] : [];
  return [verdict.join("\n"), work?.summary ?? "", firstOf(changes, LISTED_FILES).join("\n")];
}

function asking(run: RunState, wait: OpenWait): [news: string, paragraphs: string[]] {
  switch (wait.kind) {
    case "plan":
      if (wait.form) return ["has decisions to confirm", [run.work?.summary ?? "", "Reply to have them revised."]];
      return ["has a plan", [...(run.plan ? planText(run.plan) : []), "Reply to have it revised."]];
    case "review": {
      const objections =
        run.review?.approved === false
          ? run.review.issues.map(({ path, message }) => `The reviewer objects to ${path}: ${message}`)
          : [];
      return [
        "waits for your review",
        [...(wait.gates ?? []), ...changeText(run), ...objections, "Reply to ask for changes."],
      ];
    }
    case "command":
      return ["wants to run a command", [wait.reason, wait.command]];
    case "question":
      if (wait.form) return ["has questions", [wait.question, run.work?.summary ?? ""]];
      return ["has a question", [wait.question, "Reply to this message to answer."]];
    case "key":
      return ["needs a key", [wait.reason, "Give it in Proofloop. Never send a key here."]];
  }
}

/** What a run waits for, with the buttons that answer it. */
export function decision(run: RunState, pages: string | null): Said[] {
  const { wait } = run;
  if (!wait) return [];
  const [news, paragraphs] = asking(wait.unit === undefined ? run : laneOf(run, wait.unit), wait);
  const text = [...paragraphs, ...taskLink(run, pages)].filter(Boolean).join("\n\n");
  return report(taskHeading(run, news), text, { at: run.updatedAt, taskId: run.id, buttons: buttonsFor(run.id, wait) });
}
