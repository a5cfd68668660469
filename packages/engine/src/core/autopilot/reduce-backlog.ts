import type { ProjectDocument, ProjectEventOf } from "../../protocol/index.ts";
import { withEntry } from "../state.ts";
import { isOver, type ProjectState, type WorkItem } from "./state.ts";

/** Beyond these, the oldest completed ones live on in the log alone. */
const KEPT_ITEMS = 1000;
const KEPT_DOCUMENTS = 400;
const KEPT_KEYS = 1000;
const KEPT_SETBACKS = 10;

const FRESH = {
  setbacks: [],
  rollbacks: 0,
  advice: undefined,
  neededPerson: false,
  wasHelped: false,
  isDismissed: false,
};

function bounded<Value>(map: Map<string, Value>, most: number, mayGo: (value: Value) => boolean): Map<string, Value> {
  const oldest = map.size > most ? [...map].find(([, value]) => mayGo(value)) : undefined;
  if (oldest) map.delete(oldest[0]);
  return map;
}

const isCompleted = ({ status }: { status: string }): boolean => status === "completed";

export function numbered(project: ProjectState, { about, key }: { about: string; key?: string }): ProjectState {
  const [word = "", number] = about.split("-");
  const keys = key === undefined ? project.keys : bounded(withEntry(project.keys, key, about), KEPT_KEYS, () => true);
  return { ...project, keys, numbers: withEntry(project.numbers, word, Number(number)) };
}

/** Changes nothing once the item is gone. */
export function withItem(
  project: ProjectState,
  id: string | null | undefined,
  change: (item: WorkItem) => Partial<WorkItem>,
): ProjectState {
  const item = project.items.get(id ?? "");
  return item ? { ...project, items: withEntry(project.items, item.id, { ...item, ...change(item) }) } : project;
}

export function withDocument(project: ProjectState, id: string, change: Partial<ProjectDocument>): ProjectState {
  const document = project.documents.get(id);
  return document ? { ...project, documents: withEntry(project.documents, id, { ...document, ...change }) } : project;
}

export function addItem(project: ProjectState, event: ProjectEventOf<"item_added">): ProjectState {
  const { item, at } = event;
  const unbuilt = { reason: null, taskId: null, verdict: null, commit: null, lesson: null, note: "", claims: [] };
  const added: WorkItem = { ...item, ...FRESH, ...unbuilt, status: "pending", revisions: 0, changedAt: at };
  return {
    ...numbered(project, event),
    items: bounded(withEntry(project.items, item.id, added), KEPT_ITEMS, isCompleted),
    issues: item.source === "github" && item.ref ? new Set([...project.issues, item.ref]) : project.issues,
  };
}

export function addDocument(project: ProjectState, event: ProjectEventOf<"document_added">): ProjectState {
  const added: ProjectDocument = { ...event.document, status: "pending", text: "", taskId: null };
  const documents = bounded(withEntry(project.documents, added.id, added), KEPT_DOCUMENTS, isCompleted);
  return { ...numbered(project, event), documents };
}

function tallied(project: ProjectState, item: WorkItem): ProjectState {
  const { tally, qa } = project;
  const isDone = item.status === "completed";
  const neededPerson = item.neededPerson || !isDone;
  return {
    ...project,
    unreleased: project.unreleased + Number(isDone && item.commit !== null),
    qa: isDone && item.commit ? { ...qa, due: { ...qa.due, items: [...qa.due.items, item.id] } } : qa,
    tally: {
      ...tally,
      ended: tally.ended + 1,
      unaided: tally.unaided + Number(!neededPerson && !item.wasHelped),
      neededPerson: tally.neededPerson + Number(neededPerson),
    },
  };
}

export function moveItem(project: ProjectState, event: ProjectEventOf<"item_moved">): ProjectState {
  const { about, status, reason, verdict, at, by } = event;
  const isSetback = status === "needs_revision";
  const next = withItem(project, about, (item) => ({
    status,
    changedAt: at,
    advice: undefined,
    verdict: verdict ?? item.verdict,
    reason: status === "completed" ? null : (reason ?? item.reason),
    revisions: item.revisions + Number(isSetback),
    setbacks: isSetback ? [...item.setbacks, reason ?? ""].slice(-KEPT_SETBACKS) : item.setbacks,
    isDismissed: status === "failed" && by === "person",
  }));
  const item = next.items.get(about);
  return item && isOver(item) ? tallied(next, item) : next;
}

export function retry(project: ProjectState, { about, note, at }: ProjectEventOf<"retried">): ProjectState {
  const next = withItem(project, about, () => ({ ...FRESH, status: "pending", note, changedAt: at, wasHelped: true }));
  return withDocument(next, about, { status: "pending", text: "" });
}
