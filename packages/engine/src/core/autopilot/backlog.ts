import type { ProjectDocument, Role } from "../../protocol/index.ts";
import type { Scene } from "./funds.ts";
import { isDone, isOver, isPaused, type Job, type ProjectState, type WorkItem } from "./state.ts";

/** Every item that needs this one, directly or not, and is not completed. One that has failed may yet be retried. */
export function dependentsOf({ items }: ProjectState, id: string): string[] {
  const found = new Set([id]);
  for (const needed of found)
    for (const item of items.values())
      if (item.status !== "completed" && item.dependsOn.includes(needed)) found.add(item.id);
  return [...found].slice(1);
}

/** The highest priority first, and then the oldest. */
export function readyItems(project: ProjectState): WorkItem[] {
  const taken = new Set([...project.jobs.values()].map(({ subject }) => subject));
  return [...project.items.values()]
    .filter(({ id, status }) => (status === "pending" || status === "needs_revision") && !taken.has(id))
    .filter((item) => !isPaused(project, "build", item.id) && item.dependsOn.every((id) => isDone(project, id)))
    .sort((one, other) => other.priority - one.priority);
}

/** A spec waits for the research that its idea has asked for. */
export function readyDocuments(project: ProjectState): ProjectDocument[] {
  const all = [...project.documents.values()];
  const awaitsResearch = ({ role, parent }: ProjectDocument): boolean =>
    role === "spec" && all.some((other) => other.role === "research" && other.parent === parent && !isOver(other));
  return all.filter((each) => each.status === "pending" && !isPaused(project, each.role) && !awaitsResearch(each));
}

/** An agent whose work waits for a person is free for other work meanwhile. */
function occupies({ project, runs }: Scene, { taskId, subject }: Job): boolean {
  const wait = runs.get(taskId)?.wait;
  if (wait && wait.kind !== "key") return false;
  return !project.paused.has(subject) && project.items.get(subject)?.advice?.action !== "escalate";
}

export function isIdle(scene: Scene, role: Role): boolean {
  const { jobs, settings, tip } = scene.project;
  const own = [...jobs.values()].filter((job) => job.role === role && job.kind !== "audit");
  // Two first commits would share no history.
  if (role === "build" && tip === null) return own.length === 0;
  return own.filter((job) => occupies(scene, job)).length < (role === "build" ? settings.builders : 1);
}
