import type { Parts } from "./parts.ts";

const WISH_MS = 5000;

/** Has a worker take a run that has nothing to do, because a person wants its sandbox. The wish lapses unless it is repeated. */
export async function callForWorker({ store, queue }: Parts, runId: string): Promise<void> {
  await store.leases.want(runId, WISH_MS);
  queue.wake(runId);
}
