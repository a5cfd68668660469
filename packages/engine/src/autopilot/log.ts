import { LRUCache } from "lru-cache";
import { describeEvent } from "../core/autopilot/describe.ts";
import { reduceProject } from "../core/autopilot/reduce.ts";
import type { ProjectState } from "../core/autopilot/state.ts";
import type { Keychain } from "../keys/keychain.ts";
import { redact } from "../keys/redaction.ts";
import type { Filed, Projects } from "../ports/projects.ts";
import { Problem, type ProjectEvent, ProjectEventBody } from "../protocol/index.ts";
import { pagesAfter } from "../support/log-pages.ts";

const REMEMBERED_PROJECTS = 200;

export type EventsFor = (project: ProjectState) => ProjectEventBody[];

/** The only way in and out of projects' logs. Keys are blanked here. */
export interface ProjectLog {
  /** False when the idempotency key is taken. */
  create(row: Parameters<Projects["create"]>[0], bodies: ProjectEventBody[]): Promise<boolean>;
  /** Folds only what is new to this process. */
  load(id: string): Promise<ProjectState>;
  /** If the log moves meanwhile, the events are worked out again. Throws `not_found` once a later tick has begun. */
  change(
    known: ProjectState,
    eventsFor: EventsFor,
    tick?: number,
  ): Promise<{ project: ProjectState; events: ProjectEvent[] }>;
}

export function noSuchProject(): Problem {
  return new Problem("not_found", "There is no project with that id. GET /api/projects lists yours.");
}

export function createProjectLog(projects: Projects, keychain: Pick<Keychain, "allKeysWith">): ProjectLog {
  const recent = new LRUCache<string, ProjectState>({ max: REMEMBERED_PROJECTS });

  async function file(owner: string, after: number, bodies: ProjectEventBody[]): Promise<Filed[]> {
    const keys = await keychain.allKeysWith(owner);
    const at = Date.now();
    return bodies.map((raw, place) => {
      // Through JSON, so that this process folds the very event that another would read.
      const body = ProjectEventBody.parse(JSON.parse(JSON.stringify(redact(raw, keys))));
      const { topic, isRoutine = false } = describeEvent(body);
      return { event: { ...body, seq: after + place + 1, at }, topic, isRoutine };
    });
  }

  function remember(project: ProjectState): ProjectState {
    if (project.seq > (recent.get(project.id)?.seq ?? 0)) recent.set(project.id, project);
    return project;
  }

  async function load(id: string): Promise<ProjectState> {
    let project = recent.get(id) ?? null;
    for await (const events of pagesAfter(project?.seq ?? 0, (seq) => projects.read(id, seq)))
      project = events.reduce(reduceProject, project);
    if (!project) throw noSuchProject();
    return remember(project);
  }

  return {
    load,
    create: async (row, bodies) => projects.create(row, await file(row.owner, 0, bodies)),
    async change(known, eventsFor, tick) {
      for (let project = known; ; project = await load(known.id)) {
        const bodies = eventsFor(project);
        if (bodies.length === 0) return { project, events: [] };
        const filed = await file(project.owner.id, project.seq, bodies);
        const outcome = await projects.append(project.id, filed, tick ?? null);
        if (outcome === "lost") throw noSuchProject();
        const events = filed.map(({ event }) => event);
        if (outcome === "appended") return { project: remember(events.reduce(reduceProject, project)), events };
      }
    },
  };
}
