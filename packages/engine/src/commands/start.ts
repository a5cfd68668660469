import { randomUUID } from "node:crypto";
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
import { BY_ITSELF, createRunOnce, type Draft, drafter, IN_FRONT, type PlacedDraft } from "./new-runs.ts";

function inFront(draft: Draft): PlacedDraft {
  return { ...draft, ...IN_FRONT, id: randomUUID(), belonging: BY_ITSELF };
}

export function startDraft(
  installation: Installation,
  user: User,
  { idempotencyKey, draft }: { idempotencyKey?: string; draft(): Promise<Draft> },
): Promise<Task> {
  return createRunOnce(installation, user, {
    idempotencyKey: idempotencyKey === undefined ? null : `request:${idempotencyKey}`,
    draft: async () => inFront(await draft()),
  });
}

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
  return createRunOnce(installation, user, {
    idempotencyKey: null,
    draft: async () => inFront({ options, model, workflow }),
  });
}
