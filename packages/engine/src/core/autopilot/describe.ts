import {
  type JobKind,
  type LogTopic,
  type ProjectEventBody,
  type ProjectEventOf,
  shortCommit,
  WHOLE_PROJECT,
} from "../../protocol/index.ts";

const JOBS: Record<JobKind, (subject: string) => string> = {
  build: (item) => `The build agent takes ${item}.`,
  document: (document) => `Work on ${document} begins.`,
  audit: (commit) => `The branch is audited at ${shortCommit(commit)}.`,
  qa: () => "The QA agent looks at the latest work.",
  advice: (item) => `The orchestrator looks at why ${item} fell short.`,
};

function named(what: string): string {
  return what === WHOLE_PROJECT ? "The project" : what.includes("-") ? what : `The ${what} agent`;
}

function passText({ tick, findings, news }: Pick<ProjectEventOf<"qa_passed">, "tick" | "findings" | "news">): string {
  const fresh = findings.filter(({ key }) => news.includes(key));
  const found = fresh.map(({ message, recommendation }) => `${message} ${recommendation}`).join(" ");
  return `QA at tick ${tick}: ${found || "nothing new."}`;
}

/** An event's topic, and what a person reads of it. Routine ones are left out of the log unless they are asked for. */
export function describeEvent(event: ProjectEventBody): { topic: LogTopic; text: string; isRoutine?: boolean } {
  switch (event.type) {
    case "project_opened":
      return { topic: "settings", text: `The project was opened on ${event.repo}.` };
    case "settings_changed":
      return { topic: "settings", text: `Settings were changed: ${Object.keys(event.change).join(", ")}.` };
    case "paused":
    case "resumed":
      return { topic: "settings", text: `${named(event.what)} is ${event.type}.` };
    case "item_added":
      return { topic: "items", text: `${event.about} was added from ${event.item.source}: ${event.item.title}` };
    case "item_edited":
      return { topic: "items", text: `${event.about} was edited: ${Object.keys(event.edit).join(", ")}.` };
    case "item_removed":
      return { topic: "items", text: `${event.about} was removed.` };
    case "item_moved": {
      const is =
        event.status === "needs_revision"
          ? "needs revision"
          : event.status === "failed"
            ? "has failed"
            : `is ${event.status.replace("_", " ")}`;
      return {
        topic: "items",
        text: `${event.about} ${is}${event.verdict ? `: ${event.verdict}` : ""}. ${event.reason ?? ""}`.trim(),
      };
    }
    case "retried":
      return { topic: "items", text: `${event.about} starts afresh. ${event.note}`.trim() };
    case "document_added":
      return { topic: "documents", text: `${event.about} was asked for: ${event.document.title}` };
    case "document_written":
      return { topic: "documents", text: `${event.about} is written: ${event.title}` };
    case "document_failed":
      return { topic: "documents", text: `${event.about} has failed. ${event.reason}` };
    case "document_removed":
      return { topic: "documents", text: `${event.about} was removed.` };
    case "schedule_added":
      return {
        topic: "settings",
        text: `${event.about} was added for ${event.schedule.cron}: ${event.schedule.title}`,
      };
    case "schedule_removed":
      return { topic: "settings", text: `${event.about} was removed.` };
    case "schedule_fired":
      return {
        topic: "items",
        text: `${event.about} ${event.isSkipped ? "was skipped, since its last item is still open" : "fell due"}.`,
      };
    case "job_opened":
      return { topic: "agents", text: JOBS[event.kind](event.subject) };
    case "job_started":
      return { topic: "agents", text: "Its task has started.", isRoutine: true };
    case "job_closed":
      return { topic: "agents", text: "Its task is over.", isRoutine: true };
    case "spent":
      return {
        topic: "spending",
        text: `Spent ${event.amount.tokens} tokens, $${event.amount.cost.toFixed(4)}.`,
        isRoutine: true,
      };
    case "stepped_in":
      return { topic: "agents", text: event.message };
    case "advised":
      return {
        topic: "agents",
        text: event.advice
          ? `Advice on ${event.about}: ${event.advice.action}. ${event.advice.note}`
          : `No advice on ${event.about}.`,
      };
    case "branch_started":
      return { topic: "branch", text: `The branch starts from ${shortCommit(event.commit)}.` };
    case "branch_moved":
      return { topic: "branch", text: `Somebody else has moved the branch to ${shortCommit(event.commit)}.` };
    case "merge_started":
      return { topic: "branch", text: `${event.about} is being merged.`, isRoutine: true };
    case "merge_ended":
      return {
        topic: "branch",
        text: event.commit
          ? `${event.about} is merged as ${shortCommit(event.commit)}.`
          : `The branch has moved under ${event.about}.`,
      };
    case "branch_verified":
      return { topic: "branch", text: `The branch is verified at ${shortCommit(event.commit)}.` };
    case "rolled_back":
      return {
        topic: "branch",
        text: `${event.about ?? "A commit"} caused a regression, and ${shortCommit(event.regression.commit)} is rolled back. ${event.regression.reason}`,
      };
    case "regression_kept":
      return {
        topic: "branch",
        text: `${shortCommit(event.regression.commit)} caused a regression and can't be rolled back, so ${event.about} is to mend it. ${event.regression.reason}`,
      };
    case "released":
      return {
        topic: "branch",
        text: `${shortCommit(event.release.commit)} was approved for ${event.release.branch}. ${event.release.pullRequestUrl ?? ""}`.trim(),
      };
    case "block_opened":
      return { topic: "blocks", text: event.block.message };
    case "block_closed":
      return { topic: "blocks", text: `Over: ${event.message}` };
    case "qa_passed":
      return { topic: "qa", text: passText(event), isRoutine: event.news.length === 0 };
    case "qa_reported":
      return { topic: "qa", text: `QA report: ${event.report.summary}` };
    case "digest_written":
      return {
        topic: "qa",
        text: `The digest is written: ${event.digest.completed.length} completed, ${event.digest.failed.length} failed.`,
      };
  }
}
