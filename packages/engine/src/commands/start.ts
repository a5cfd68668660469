import { loadWorkflow } from "../context/workflow-files.ts";
import {
  REVIEW_HUNK_SECONDS,
  type Task,
  TaskOptions,
  type TaskRequest,
  TOUR_MODEL,
  type User,
} from "../protocol/index.ts";
import { tourRepository } from "../tour/repository.ts";
import { readTourScript } from "../tour/script.ts";
import { type Installation, requireTrust } from "./installation.ts";
import { drafter, startDraft } from "./new-runs.ts";

export async function startTask(
  installation: Installation,
  user: User,
  { request, idempotencyKey }: { request: TaskRequest; idempotencyKey?: string },
): Promise<Task> {
  requireTrust(user, "builder", "start work");
  const draft = await drafter(installation, user);
  return startDraft(installation, user, { idempotencyKey, draft: () => draft(request) });
}

export async function startTour(installation: Installation, user: User): Promise<Task> {
  requireTrust(user, "builder", "start work");
  const { home, models } = installation;
  const options = TaskOptions.parse({
    task: readTourScript().task,
    repo: await tourRepository(home, user.id),
    review: true,
    hunk_seconds: REVIEW_HUNK_SECONDS,
  });
  const model = { ref: TOUR_MODEL, rates: models.rates(TOUR_MODEL), ownKey: null };
  const workflow = await loadWorkflow(home, options.workflow);
  return startDraft(installation, user, { draft: async () => ({ options, model, workflow }) });
}
