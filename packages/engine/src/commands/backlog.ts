import type { Backlog, Made, PartAddress, ProjectAddress } from "../api/projects.ts";
import { requireCron } from "../autopilot/cron.ts";
import { MOST_OPEN_ITEMS, roomForItems } from "../autopilot/intake.ts";
import { dependentsOf } from "../core/autopilot/backlog.ts";
import { nextId, type ProjectState, type WorkItem } from "../core/autopilot/state.ts";
import { titleOf } from "../core/title.ts";
import { type ItemEdit, type NewDocument, Problem, type ProjectEventBody } from "../protocol/index.ts";
import type { Installation } from "./installation.ts";
import { haltJobs, steerProject } from "./own-project.ts";

const MOST_OPEN_DOCUMENTS = 100;
const MOST_SCHEDULES = 50;
const by = "person";

export function noSuchPart(part: string): Problem {
  return new Problem(
    "not_found",
    `The project has no such part as "${part.slice(0, 64)}". GET /api/projects/{id} lists them.`,
  );
}

function full(most: number, what: string): Problem {
  return new Problem("conflict", `The project has ${most} ${what}, which is the most. Remove some first.`);
}

function requireNeeds(project: ProjectState, id: string, dependsOn: string[] = []): void {
  const unknown = dependsOn.find((need) => !project.items.has(need));
  if (unknown !== undefined)
    throw new Problem(
      "invalid_input",
      `dependsOn names "${unknown}", which is no item of this project. Add that one first.`,
    );
  const ring = dependsOn.find((need) => need === id || dependentsOf(project, id).includes(need));
  if (ring !== undefined)
    throw new Problem("invalid_input", `${id} and ${ring} would wait for each other. Take ${ring} out of dependsOn.`);
}

function requireEditable(
  { jobs }: ProjectState,
  { id, status }: WorkItem,
  { priority: _priority, ...rest }: ItemEdit,
): void {
  const isTaken =
    status === "completed" ||
    status === "pending_verification" ||
    [...jobs.values()].some(({ subject }) => subject === id);
  if (!isTaken || Object.keys(rest).length === 0) return;
  const fix = status === "completed" ? "Add another item" : "Send its task a message, or remove it and add another";
  throw new Problem("conflict", `${id} can't be edited while its status is ${status}. ${fix}.`);
}

function itemRemoval(project: ProjectState, about: string): ProjectEventBody {
  const [dependent] = project.items.get(about)?.status === "completed" ? [] : dependentsOf(project, about);
  if (dependent)
    throw new Problem("conflict", `${dependent} depends on ${about}. Remove that one first, or edit its dependsOn.`);
  if (project.merge?.about === about)
    throw new Problem("conflict", `${about} is being merged and verified. Try again once that is over.`);
  return { type: "item_removed", by, about };
}

function documentRemoval({ documents }: ProjectState, about: string): ProjectEventBody {
  const child = [...documents.values()].find(({ parent, status }) => parent === about && status !== "completed");
  if (child) throw new Problem("conflict", `${child.id} is still to be made from ${about}. Remove that one first.`);
  return { type: "document_removed", by, about };
}

export function createBacklog(installation: Installation): Backlog {
  async function add(
    at: ProjectAddress,
    { word, key }: { word: string; key?: string },
    eventFor: (project: ProjectState, id: string) => ProjectEventBody,
  ): Promise<Made> {
    let id = "";
    await steerProject(installation, at, (project) => {
      const earlier = key === undefined ? undefined : project.keys.get(key);
      id = earlier ?? nextId(project, word);
      return earlier ? [] : [eventFor(project, id)];
    });
    return { id };
  }

  function addDocument(
    at: ProjectAddress,
    fields: Pick<NewDocument, "role" | "request" | "discuss">,
    key?: string,
  ): Promise<Made> {
    return add(at, { word: fields.role === "ideation" ? "idea" : fields.role, key }, ({ documents }, id) => {
      const open = [...documents.values()].filter(({ status }) => status !== "completed");
      if (open.length >= MOST_OPEN_DOCUMENTS) throw full(MOST_OPEN_DOCUMENTS, "unfinished documents");
      return {
        type: "document_added",
        by,
        about: id,
        key,
        document: { ...fields, id, parent: null, title: titleOf(fields.request) },
      };
    });
  }

  async function change(
    { part, ...at }: PartAddress,
    eventFor: (project: ProjectState, part: string) => ProjectEventBody,
  ): Promise<ProjectState> {
    return steerProject(installation, at, (project) => [eventFor(project, part)]);
  }

  return {
    addItem: (at, { title, description = "", priority = 0, dependsOn = [], checks = [] }, { source, key }) =>
      add(at, { word: "item", key }, (project, id) => {
        if (roomForItems(project) <= 0) throw full(MOST_OPEN_ITEMS, "items that are not completed");
        requireNeeds(project, id, dependsOn);
        const item = {
          id,
          title,
          description,
          priority,
          dependsOn: [...new Set(dependsOn)],
          checks,
          source,
          ref: null,
          requirements: [],
        };
        return { type: "item_added", by, about: id, key, item };
      }),

    async editItem(at, edit) {
      await change(at, (project, about) => {
        const item = project.items.get(about);
        if (!item) throw noSuchPart(about);
        requireEditable(project, item, edit);
        requireNeeds(
          project,
          about,
          edit.dependsOn?.filter((need) => !item.dependsOn.includes(need)),
        );
        return { type: "item_edited", by, about, edit };
      });
    },

    addIdea: (at, { text, discuss }, key) => addDocument(at, { role: "ideation", request: text, discuss }, key),
    addResearch: (at, { question }, key) =>
      addDocument(at, { role: "research", request: question, discuss: false }, key),

    addSchedule: (at, { title, description = "", priority = 0, checks = [], cron, timezone: own }) =>
      add(at, { word: "schedule" }, ({ schedules, settings }, id) => {
        const timezone = own ?? settings.timezone;
        requireCron(cron, timezone);
        if (schedules.size >= MOST_SCHEDULES) throw full(MOST_SCHEDULES, "schedules");
        return {
          type: "schedule_added",
          by,
          about: id,
          schedule: { id, title, description, priority, checks, cron, timezone },
        };
      }),

    async retry(at, { note = "" }) {
      await change(at, ({ items, documents }, about) => {
        const { status } = items.get(about) ?? documents.get(about) ?? {};
        if (!status) throw noSuchPart(about);
        if (status !== "failed")
          throw new Problem("conflict", `${about} is ${status}, and only what has failed can be retried.`);
        return { type: "retried", by, about, note };
      });
    },

    async remove(at, kind) {
      const project = await change(at, (before, about) => {
        if (!before[kind].has(about)) throw noSuchPart(about);
        if (kind === "schedules") return { type: "schedule_removed", by, about };
        return kind === "items" ? itemRemoval(before, about) : documentRemoval(before, about);
      });
      const isMeant = ({ subject }: { subject: string }): boolean => subject === at.part;
      await haltJobs(installation, project, { halt: "refusal", reason: "It was removed from its project.", isMeant });
    },
  };
}
