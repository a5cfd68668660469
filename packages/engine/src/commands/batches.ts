import { cancellation } from "../core/answers.ts";
import { batchProgress } from "../core/batch-view.ts";
import type { RunState } from "../core/state.ts";
import type { BatchPage } from "../engine.ts";
import type { StoredBatch } from "../ports/store.ts";
import {
  type Batch,
  type BatchSummary,
  type EventBody,
  hasEnded,
  isProblem,
  type PageQuery,
  Problem,
  type Resumption,
  type Status,
  type User,
} from "../protocol/index.ts";
import { answer } from "./answer.ts";
import { type Installation, isId, requireTrust } from "./installation.ts";
import { resumptionEvents } from "./next-model.ts";

function summaryOf({ runs, ...batch }: StoredBatch): BatchSummary {
  return { ...batch, ...batchProgress(runs) };
}

async function ownBatch({ store }: Installation, user: User, id: string): Promise<StoredBatch> {
  const batch = isId(id) ? await store.batches.find(user.id, { id }) : null;
  if (!batch) throw new Problem("not_found", "There is no batch with that id. GET /api/batches lists yours.");
  return batch;
}

export async function readBatch(installation: Installation, user: User, id: string): Promise<Batch> {
  const { runs, ...batch } = await ownBatch(installation, user, id);
  const tasks = await installation.store.batches.tasks(id);
  const afterIds = new Map(runs.map((run) => [run.id, run.afterId]));
  return {
    ...batch,
    // From the tasks as they are given, so that `done` never runs ahead of them.
    ...batchProgress(tasks.map(({ id, status }) => ({ id, status, afterId: afterIds.get(id) ?? null }))),
    tokensUsed: tasks.reduce((sum, { tokensUsed }) => sum + tokensUsed, 0),
    cost: tasks.reduce<number | null>((sum, { cost }) => (sum === null || cost === null ? null : sum + cost), 0),
    tasks,
  };
}

export async function listBatches({ store }: Installation, user: User, query: PageQuery): Promise<BatchPage> {
  const { batches, nextCursor } = await store.batches.list(user.id, query);
  return { batches: batches.map(summaryOf), nextCursor };
}

/** A task that has moved on meanwhile, and so no longer takes the answer, is passed over. */
async function answerEach(
  installation: Installation,
  user: User,
  { runs, eventsFor }: { runs: { id: string }[]; eventsFor(state: RunState): EventBody[] | Promise<EventBody[]> },
): Promise<void> {
  for (const { id } of runs) {
    await answer(installation, { user, id }, eventsFor).catch((error: unknown) => {
      if (!isProblem(error) || (error.code !== "conflict" && error.code !== "not_found")) throw error;
    });
  }
}

export function cancelEach(
  installation: Installation,
  user: User,
  runs: { id: string; status: Status }[],
): Promise<void> {
  return answerEach(installation, user, {
    runs: runs.filter(({ status }) => !hasEnded(status)),
    eventsFor: cancellation,
  });
}

export async function cancelBatch(installation: Installation, user: User, id: string): Promise<Batch> {
  const { runs } = await ownBatch(installation, user, id);
  // The last first, or each freed place and each ended predecessor would start one that is about to be cancelled.
  await cancelEach(installation, user, runs.toReversed());
  return readBatch(installation, user, id);
}

/** Resumes every task that failed recoverably or waits for a key, in order, so that each again follows its predecessor. */
export async function retryBatch(
  installation: Installation,
  user: User,
  { id, resumption }: { id: string; resumption: Resumption },
): Promise<Batch> {
  const { runs } = await ownBatch(installation, user, id);
  requireTrust(user, "builder", "start work");
  await answerEach(installation, user, {
    runs: runs.filter(({ status }) => status === "error" || status === "awaiting_input"),
    eventsFor: (state) => resumptionEvents(installation, state, resumption),
  });
  return readBatch(installation, user, id);
}
