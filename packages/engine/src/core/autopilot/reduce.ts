import type { ProjectEvent, ProjectEventOf } from "../../protocol/index.ts";
import { required, withEntry } from "../state.ts";
import { addClaims } from "./errand.ts";
import { NOTHING, withSpending } from "./ledger.ts";
import { addDocument, addItem, moveItem, numbered, retry, withDocument, withItem } from "./reduce-backlog.ts";
import { type Job, openState, type ProjectState } from "./state.ts";

const KEPT_REPORTS = 10;
/** The most items whose claims one report of the QA agent covers. The rest wait for the next. */
const ITEMS_PER_REPORT = 10;

function withJob(project: ProjectState, taskId: string | undefined, change: Partial<Job>): ProjectState {
  const job = project.jobs.get(taskId ?? "");
  return job ? { ...project, jobs: withEntry(project.jobs, job.taskId, { ...job, ...change }) } : project;
}

function openJob(
  project: ProjectState,
  { taskId, kind, role, subject, at }: ProjectEventOf<"job_opened">,
): ProjectState {
  const job = { taskId, kind, role, subject, openedAt: at, isStarted: false, spent: NOTHING, heard: 0 };
  const next = { ...project, jobs: withEntry(project.jobs, taskId, job) };
  if (kind === "document") return withDocument(next, subject, { status: "in_progress", taskId });
  if (kind === "build") return withItem(next, subject, () => ({ taskId }));
  if (kind !== "qa") return next;
  const { items } = project.qa.due;
  const due = { items: items.slice(ITEMS_PER_REPORT), hasNews: false };
  return { ...next, qa: { ...project.qa, due, given: items.slice(0, ITEMS_PER_REPORT) } };
}

function closeJob(
  project: ProjectState,
  { taskId, progressAt, claims, wasHelped }: ProjectEventOf<"job_closed">,
): ProjectState {
  const job = project.jobs.get(taskId);
  if (!job) return project;
  return {
    ...withItem(project, job.subject, (item) => ({ wasHelped: item.wasHelped || wasHelped })),
    jobs: withEntry(project.jobs, taskId, null),
    heartbeats: { ...project.heartbeats, [job.role]: Math.max(project.heartbeats[job.role] ?? 0, progressAt) },
    tally: { ...project.tally, claims: addClaims(project.tally.claims, claims) },
  };
}

function endMerge(project: ProjectState, { about, commit }: ProjectEventOf<"merge_ended">): ProjectState {
  const { merge } = project;
  if (!merge || commit === null) return { ...project, merge: null };
  const { verdict, claims } = merge.landing;
  return { ...withItem(project, about, () => ({ commit, verdict, claims })), tip: commit, merge: { ...merge, commit } };
}

function rollBack(project: ProjectState, { about, regression, revert }: ProjectEventOf<"rolled_back">): ProjectState {
  if (about === undefined) return { ...project, tip: revert };
  const next = withItem(project, about, ({ checks, rollbacks, lesson }) => {
    // With none of its own it had the project's checks, which a list of commands would otherwise replace.
    const before = checks.length > 0 ? lesson?.commands : project.merge?.landing.covered;
    const commands = [...new Set([...(before ?? []), ...regression.commands])];
    return { commit: null, verdict: null, rollbacks: rollbacks + 1, lesson: { commands, output: regression.output } };
  });
  const claims = addClaims(project.tally.claims, { made: 0, refuted: 1 });
  return { ...next, tip: revert, merge: null, tally: { ...project.tally, claims } };
}

function openBlock(project: ProjectState, { block, at }: ProjectEventOf<"block_opened">): ProjectState {
  const isForPerson = block.kind === "decision" || block.kind === "escalation";
  const next = isForPerson ? withItem(project, block.about, () => ({ neededPerson: true })) : project;
  return { ...next, blocks: withEntry(project.blocks, block.key, { ...block, since: at }) };
}

function apply(project: ProjectState, event: ProjectEvent): ProjectState {
  const { qa, schedules } = project;
  switch (event.type) {
    case "project_opened":
    case "stepped_in":
      return project;
    case "settings_changed":
      return { ...project, settings: { ...project.settings, ...event.change } };
    case "paused":
      return { ...project, paused: new Set([...project.paused, event.what]) };
    case "resumed":
      return { ...project, paused: new Set([...project.paused].filter((what) => what !== event.what)) };
    case "item_added":
      return addItem(project, event);
    case "item_edited":
      return withItem(project, event.about, () => event.edit);
    case "item_removed":
      return { ...project, items: withEntry(project.items, event.about, null) };
    case "item_moved":
      return moveItem(
        event.heard === undefined ? project : withJob(project, event.taskId, { heard: event.heard }),
        event,
      );
    case "retried":
      return retry(project, event);
    case "document_added":
      return addDocument(project, event);
    case "document_written":
      return withDocument(project, event.about, { status: "completed", title: event.title, text: event.text });
    case "document_failed":
      return withDocument(project, event.about, { status: "failed", text: event.reason });
    case "document_removed":
      return { ...project, documents: withEntry(project.documents, event.about, null) };
    case "schedule_added":
      return {
        ...numbered(project, event),
        schedules: withEntry(schedules, event.about, { ...event.schedule, lastAt: event.at }),
      };
    case "schedule_removed":
      return { ...project, schedules: withEntry(schedules, event.about, null) };
    case "schedule_fired": {
      const schedule = schedules.get(event.about);
      return {
        ...project,
        schedules: withEntry(schedules, event.about, schedule ? { ...schedule, lastAt: event.at } : null),
      };
    }
    case "job_opened":
      return openJob(project, event);
    case "job_started":
      return withJob(project, event.taskId, { isStarted: true });
    case "job_closed":
      return closeJob(project, event);
    case "spent":
      return withSpending(project, event);
    case "advised":
      return withItem(project, event.about, () => ({ advice: event.advice }));
    case "branch_started":
      return { ...project, tip: event.commit, verified: event.commit, merge: null, unreleased: 0 };
    case "branch_moved":
      return { ...project, tip: event.commit };
    case "merge_started": {
      const { about, taskId, landing, at } = event;
      return { ...project, merge: { about, taskId, landing, at, commit: null } };
    }
    case "merge_ended":
      return endMerge(project, event);
    case "branch_verified":
      return { ...project, verified: event.commit, merge: null };
    case "rolled_back":
      return rollBack(project, event);
    case "regression_kept":
      return { ...project, verified: project.tip, merge: null, repairs: [...project.repairs, event.about] };
    case "released":
      return { ...project, unreleased: 0 };
    case "block_opened":
      return openBlock(project, event);
    case "block_closed":
      return { ...project, blocks: withEntry(project.blocks, event.key, null) };
    case "qa_passed": {
      const due = { ...qa.due, hasNews: qa.due.hasNews || event.news.length > 0 };
      return { ...project, qa: { ...qa, due, passes: qa.passes + 1, lastTick: event.tick, findings: event.findings } };
    }
    case "qa_reported": {
      const reports = [{ ...event.report, at: event.at, taskId: event.taskId }, ...qa.reports].slice(0, KEPT_REPORTS);
      return { ...project, qa: { ...qa, reports } };
    }
    case "digest_written":
      return { ...project, lastDigestAt: event.at };
  }
}

/** Folds one event into a project. */
export function reduceProject(project: ProjectState | null, event: ProjectEvent): ProjectState {
  if (event.type === "project_opened") return openState(event);
  return { ...apply(required(project, "project"), event), seq: event.seq };
}
