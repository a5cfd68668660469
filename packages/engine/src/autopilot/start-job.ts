import { BY_ITSELF, createRunOnce, drafter } from "../commands/new-runs.ts";
import type { Job } from "../core/autopilot/state.ts";
import { criteriaOf, modelOf } from "../core/autopilot/view.ts";
import { Duty, MAX_TEXT_CHARACTERS, parseInput, startOf, TaskRequest } from "../protocol/index.ts";
import { fundsForJob } from "./assign.ts";
import type { Beat } from "./beat.ts";
import { orderFor } from "./orders.ts";
import { loadRoster } from "./roster.ts";

/** Makes the run of a job, as an ordinary task that nobody sits waiting for. False while there is no budget for it. */
export async function startJob(beat: Beat, job: Job): Promise<boolean> {
  const { installation, project } = beat;
  const { taskId, role, subject } = job;
  const limits = fundsForJob(beat, job, null);
  if (!limits) return false;
  const [roster, { options, duty }] = await Promise.all([loadRoster(installation.home), orderFor(beat, job)]);
  const body = {
    repo: project.repo,
    branch: project.verified ?? undefined,
    mode: "execute",
    on_guard: "deny",
    workflow: roster[role].workflow,
    model: modelOf(project, roster, role) ?? undefined,
    setup: project.settings.setup ?? undefined,
    ...limits,
    ...options,
    task: startOf(options.task ?? "", MAX_TEXT_CHARACTERS),
  };
  const draft = await drafter(installation, project.owner);
  await createRunOnce(installation, project.owner, {
    idempotencyKey: `job:${taskId}`,
    draft: async () => ({
      ...(await draft(parseInput(TaskRequest, body, "Its task"))),
      ...{ id: taskId, idempotencyKey: null, background: true, watch: null },
      // An audit holds up all the rest of its project.
      priority: job.kind === "audit" ? 1 : 0,
      belonging: { ...BY_ITSELF, ref: job.kind === "audit" ? "audit" : subject },
      duty: Duty.parse({ projectId: project.id, role, subject, pass: criteriaOf(project, roster, role), ...duty }),
    }),
  });
  return true;
}
