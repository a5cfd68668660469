import { randomUUID } from "node:crypto";
import { loadWorkflow } from "../context/workflow-files.ts";
import { taskOf } from "../core/task-view.ts";
import type { User } from "../engine.ts";
import { type ModelChoice, Problem, type Task, TaskOptions, type TaskRequest } from "../protocol/index.ts";
import { tourRepository } from "../tour/repository.ts";
import { readTourScript } from "../tour/script.ts";
import { TOUR_MODEL } from "../tour/scripted-model.ts";
import type { Installation } from "./installation.ts";
import { chooseModel, requirePrice } from "./model-choice.ts";
import { randomName } from "./names.ts";

interface NewRun {
  options: TaskOptions;
  model: ModelChoice;
  key?: string;
  idempotencyKey?: string;
}

async function createRun(installation: Installation, user: User, run: NewRun): Promise<Task> {
  const { home, keychain, log, repositories, store } = installation;
  const { options, model, key, idempotencyKey } = run;
  const [workflow] = await Promise.all([
    loadWorkflow(home, options.workflow),
    repositories.check({ repo: options.repo ?? null, branch: options.branch ?? null }),
  ]);
  const stranger = Object.keys(options.agent_limits).find((agent) => !Object.hasOwn(workflow.agents, agent));
  if (stranger) {
    const agents = Object.keys(workflow.agents).join(", ");
    throw new Problem("invalid_input", `agent_limits names "${stranger}", but this workflow's agents are: ${agents}.`);
  }
  const id = randomUUID();
  // Held first, because a worker may want it the moment that the run exists.
  if (key !== undefined) keychain.hold(id, model.ref.provider, key);
  for (let clashes = 0; ; clashes++) {
    const start = {
      type: "run_started",
      id,
      name: randomName(clashes),
      owner: user.id,
      options,
      workflow,
      model,
    } as const;
    const state = await log.create(start, idempotencyKey ?? null);
    const task = state ? taskOf(state) : idempotencyKey && (await store.runs.find(user.id, { idempotencyKey }));
    if (task) return task;
  }
}

export async function startTask(
  installation: Installation,
  user: User,
  { request, idempotencyKey }: { request: TaskRequest; idempotencyKey?: string },
): Promise<Task> {
  const earlier = idempotencyKey && (await installation.store.runs.find(user.id, { idempotencyKey }));
  if (earlier) return earlier;
  const { model, key } = await chooseModel(installation, user, request);
  requirePrice(model, request.max_cost);
  // Parsing with the narrower schema is what drops the key fields.
  return createRun(installation, user, { options: TaskOptions.parse(request), model, key, idempotencyKey });
}

export async function startTour(installation: Installation, user: User): Promise<Task> {
  const repo = await tourRepository(installation.home);
  return createRun(installation, user, {
    options: TaskOptions.parse({ task: readTourScript().task, repo, review: true }),
    model: { ref: TOUR_MODEL, rates: installation.models.rates(TOUR_MODEL), ownKey: false },
  });
}
