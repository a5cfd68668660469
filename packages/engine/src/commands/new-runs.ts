import { randomUUID } from "node:crypto";
import { loadWorkflow } from "../context/workflow-files.ts";
import { taskOf } from "../core/task-view.ts";
import { checkLoopOptions } from "../loop/for-task.ts";
import { requireDeclared } from "../outside/declarations.ts";
import type { NewBatch, Placement } from "../ports/store.ts";
import {
  type Belonging,
  type Duty,
  type EventBody,
  type Image,
  type ModelChoice,
  Problem,
  type Task,
  TaskOptions,
  type TaskRequest,
  teamStepsOf,
  type User,
  type Workflow,
} from "../protocol/index.ts";
import { requireRoutable } from "../routing/checks.ts";
import { checkSwarmOptions } from "../saved/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import { readImages } from "./images.ts";
import type { Installation } from "./installation.ts";
import { chooseModel, requirePrice } from "./model-choice.ts";
import { freeNames } from "./names.ts";
import { withSkillWork } from "./skill-draft.ts";

/** A request that has been checked, less its key. */
export interface Draft {
  options: TaskOptions;
  workflow: Workflow;
  model: ModelChoice;
  images?: Image[];
  inherited?: EventBody[];
  blobs?: Buffer[];
}

export interface PlacedDraft extends Draft, Placement {
  id: string;
  belonging: Belonging;
  duty?: Duty;
}

export const BY_ITSELF: Belonging = { batchId: null, ref: null, afterId: null };
const IN_FRONT: Placement = { idempotencyKey: null, background: false, priority: 0, watch: null };

function once<Value>(known: Map<string, Promise<Value>>, key: string, make: () => Promise<Value>): Promise<Value> {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

function requireAgents(workflow: Workflow, field: string, byAgent: object): void {
  // A team's agents are judged once the team is known.
  if (teamStepsOf(workflow).length > 0) return;
  const { agents } = workflow;
  const stranger = Object.keys(byAgent).find((agent) => !Object.hasOwn(agents, agent));
  if (!stranger) return;
  const known = Object.keys(agents).join(", ");
  throw new Problem("invalid_input", `${field} names "${stranger}", but this workflow's agents are: ${known}.`);
}

/** Checks all that can be checked before a run exists. Requests that share a workflow or a repository share the work. */
export async function drafter(
  installation: Installation,
  user: User,
): Promise<(request: TaskRequest) => Promise<Draft>> {
  const repositories = await installation.repositoriesOf(user.id, memoryBlobs());
  const workflows = new Map<string, Promise<Workflow>>();
  const sources = new Map<string, Promise<void>>();
  return async (request) => {
    const source = { repo: request.repo ?? null, branch: request.branch ?? null };
    const [workflow] = await Promise.all([
      once(workflows, request.workflow, () => loadWorkflow(installation.home, request.workflow)),
      once(sources, JSON.stringify(source), () => repositories.check(source)),
    ]);
    requireAgents(workflow, "agent_limits", request.agent_limits);
    requireAgents(workflow, "routing.agents", request.routing?.agents ?? {});
    requireAgents(workflow, "executor", typeof request.executor === "object" ? request.executor : {});
    requireDeclared(installation.executors, request.executor);
    // Parsing with the narrower schema is what drops the key fields.
    const options = TaskOptions.parse(request);
    checkSwarmOptions({ options, workflow });
    checkLoopOptions({ options, workflow });
    const model = await chooseModel(installation, user.id, request);
    requirePrice(model, request.max_cost);
    await requireRoutable(
      installation,
      { owner: user.id, model, maxCost: request.max_cost },
      { workflow, routing: request.routing },
    );
    const draft = { options, workflow, model, ...readImages(request.images) };
    return withSkillWork(installation, user, draft);
  };
}

/** Null when a name or an idempotency key was taken meanwhile, so look for the latter and try again. */
export async function createRuns(
  { log, store }: Installation,
  user: User,
  { drafts, batch }: { drafts: PlacedDraft[]; batch?: NewBatch },
): Promise<Task[] | null> {
  const names = await freeNames(store.runs, drafts.length);
  const starts = drafts.map(({ id, options, workflow, model, belonging, duty, images, ...placement }, place) => ({
    ...placement,
    event: {
      type: "run_started",
      id,
      name: `${names[place]}`,
      owner: user.id,
      options,
      workflow,
      model,
      belonging,
      duty,
      images,
    } as const,
  }));
  return (await log.create(starts, batch))?.map(taskOf) ?? null;
}

/** Starts one run, unless the user already has one with this idempotency key. */
export async function createRunOnce(
  installation: Installation,
  user: User,
  { idempotencyKey, draft }: { idempotencyKey: string | null; draft(): Promise<PlacedDraft> },
): Promise<Task> {
  for (;;) {
    const earlier = idempotencyKey && (await installation.store.runs.find(user.id, { idempotencyKey }));
    if (earlier) return earlier;
    const [task] = (await createRuns(installation, user, { drafts: [{ ...(await draft()), idempotencyKey }] })) ?? [];
    if (task) return task;
  }
}

/** Starts a task by itself, which a person sits waiting for. */
export function startDraft(
  installation: Installation,
  user: User,
  { idempotencyKey, draft }: { idempotencyKey?: string; draft(): Promise<Draft> },
): Promise<Task> {
  return createRunOnce(installation, user, {
    idempotencyKey: idempotencyKey === undefined ? null : `request:${idempotencyKey}`,
    draft: async () => ({ ...(await draft()), ...IN_FRONT, id: randomUUID(), belonging: BY_ITSELF }),
  });
}
