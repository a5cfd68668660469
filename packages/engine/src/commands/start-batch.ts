import { randomUUID } from "node:crypto";
import { titleOf } from "../core/title.ts";
import { redactText } from "../keys/redaction.ts";
import {
  type BatchRequest,
  type BatchTaskRequest,
  isProblem,
  MAX_BATCH_TASKS,
  Problem,
  type User,
} from "../protocol/index.ts";
import { type Installation, requireTrust } from "./installation.ts";
import { createRuns, drafter, type PlacedDraft } from "./new-runs.ts";

function invalid(message: string): Problem {
  return new Problem("invalid_input", message);
}

/** The task that `request` builds on, among those before it. That order is what rules out cycles. */
function earlierTask({ after, repo, branch }: BatchTaskRequest, before: PlacedDraft[]): PlacedDraft | null {
  if (after === undefined) return null;
  const earlier = typeof after === "number" ? before[after] : before.find(({ belonging }) => belonging.ref === after);
  if (!earlier) {
    throw invalid(
      `after names ${JSON.stringify(after)}, which is no earlier task. Give the ref, or the place from 0, of a task above this one.`,
    );
  }
  if (earlier.options.repo === undefined)
    throw invalid("after names a task with no repository, which leaves no branch to build on.");
  if (branch !== undefined || (repo ?? earlier.options.repo) !== earlier.options.repo) {
    throw invalid(
      "A task with after starts from that task's branch in that task's repository. Leave out repo and branch.",
    );
  }
  return earlier;
}

async function draftAll(
  installation: Installation,
  user: User,
  batch: BatchRequest & { id: string },
): Promise<PlacedDraft[]> {
  const draft = await drafter(installation, user);
  const drafts: PlacedDraft[] = [];

  async function place(request: BatchTaskRequest): Promise<PlacedDraft> {
    const { ref = null, priority = batch.priority } = request;
    if (ref !== null && drafts.some(({ belonging }) => belonging.ref === ref)) {
      throw invalid(`ref ${JSON.stringify(ref)} is already an earlier task's. Give each its own.`);
    }
    const earlier = earlierTask(request, drafts);
    const id = randomUUID();
    return {
      ...(await draft({ ...request, repo: earlier?.options.repo ?? request.repo })),
      id,
      belonging: { batchId: batch.id, ref, afterId: earlier?.id ?? null },
      idempotencyKey: null,
      background: true,
      priority,
      watch: batch.callbackUrl ? { url: batch.callbackUrl, jobId: ref ?? id, withEvents: false } : null,
    };
  }

  for (const request of batch.tasks) {
    try {
      drafts.push(await place(request));
    } catch (error) {
      if (!isProblem(error) || error.code === "unavailable") throw error;
      const issue = { path: `tasks.${drafts.length}`, message: error.message };
      throw new Problem(error.code, `No task was started. ${issue.path}: ${issue.message}`, [issue]);
    }
  }
  return drafts;
}

/** Starts every task or none. */
export async function startBatch(
  installation: Installation,
  user: User,
  { request, idempotencyKey }: { request: BatchRequest; idempotencyKey?: string },
): Promise<{ id: string; taskIds: string[] }> {
  requireTrust(user, "builder", "start work");
  if (request.tasks.length > MAX_BATCH_TASKS) {
    throw new Problem(
      "too_large",
      `A batch may hold ${MAX_BATCH_TASKS} tasks, and this one has ${request.tasks.length}. Split it.`,
    );
  }
  const { addresses, keychain, store } = installation;
  if (request.callbackUrl) await addresses.check(new URL(request.callbackUrl), "callbackUrl");
  for (;;) {
    const earlier = idempotencyKey && (await store.batches.find(user.id, { idempotencyKey }));
    if (earlier) return { id: earlier.id, taskIds: earlier.runs.map((run) => run.id) };
    const id = randomUUID();
    const drafts = await draftAll(installation, user, { ...request, id });
    const title = titleOf(redactText(request.title ?? request.tasks[0]?.task ?? "", keychain.allKeys()));
    const batch = { id, title, idempotencyKey: idempotencyKey ?? null, concurrency: request.concurrency ?? null };
    if (await createRuns(installation, user, { drafts, batch }))
      return { id, taskIds: drafts.map((draft) => draft.id) };
  }
}
