import type { ProjectAddress } from "../api/projects.ts";
import { type EventsFor, noSuchProject } from "../autopilot/log.ts";
import { isJobPaused, type Job, type ProjectState } from "../core/autopilot/state.ts";
import type { ProjectRow } from "../ports/projects.ts";
import type { Halt } from "../protocol/index.ts";
import { answer } from "./answer.ts";
import { type Installation, isId, requireTrust } from "./installation.ts";

export async function ownRow({ store }: Installation, { user, id }: ProjectAddress): Promise<ProjectRow> {
  const row = isId(id) ? await store.projects.find(user.id, { id }) : null;
  if (!row) throw noSuchProject();
  return row;
}

export async function ownProject(installation: Installation, at: ProjectAddress): Promise<ProjectState> {
  return installation.autopilot.log.load((await ownRow(installation, at)).id);
}

/** Records a command that may set agents to work. */
export async function steerProject(
  installation: Installation,
  at: ProjectAddress,
  eventsFor: EventsFor,
): Promise<ProjectState> {
  const project = await ownProject(installation, at);
  requireTrust(at.user, "builder", "steer a project");
  return (await installation.autopilot.log.change(project, eventsFor)).project;
}

/** So that a person need not wait for a tick to see work stop. One that waits for them is left to wait by a pause. */
export async function haltJobs(
  installation: Installation,
  project: ProjectState,
  {
    halt,
    reason,
    isMeant = (job) => isJobPaused(project, job),
  }: { halt: Halt; reason: string; isMeant?(job: Job): boolean },
): Promise<void> {
  for (const { taskId: id } of [...project.jobs.values()].filter(isMeant)) {
    if (!(await installation.autopilot.runOf(project, id))) continue;
    await answer(installation, { user: project.owner, id }, ({ ended, wait }) =>
      ended || (wait && halt === "pause") ? [] : [{ type: "run_cancelled", reason, halt }],
    );
  }
}
