import { batchProgress } from "../core/batch-view.ts";
import type { RunState } from "../core/state.ts";
import type { Reported, Watch } from "../ports/callbacks.ts";
import type { Store } from "../ports/store.ts";
import type { RunLog } from "../runtime/run-log.ts";
import type { EventReader } from "./event-reader.ts";

const CANCELLED = { code: "cancelled", message: "The task was cancelled.", recoverable: false };

/** What a callback is told of a run that has ended or waits. */
function restOf({ ended, result, error, wait }: RunState): object | null {
  if (ended === "complete") return { status: "complete", result };
  if (ended) return { status: "error", error: ended === "cancelled" ? CANCELLED : error };
  return wait && { status: "waiting", waiting: wait };
}

async function reportBatchIfDone(
  { batches, callbacks }: Store,
  { owner, belonging }: RunState,
  url: string,
): Promise<void> {
  const batch = belonging.batchId && (await batches.find(owner, { id: belonging.batchId }));
  if (!batch) return;
  const { done, counts } = batchProgress(batch.runs);
  if (!done) return;
  const tasks = batch.runs.map(({ id, status }) => ({ id, status }));
  const body = JSON.stringify({ batchId: batch.id, status: "done", done, counts, tasks });
  await callbacks.reportBatch(
    batch.runs.reduce((sum, { seq }) => sum + seq, 0),
    { subject: batch.id, url, body },
  );
}

/** Turns what a run has done since its last report into letters. */
export async function reportNews(
  { store, log, eventsAfter }: { store: Store; log: RunLog; eventsAfter: EventReader },
  watch: Watch & Reported & { runId: string },
): Promise<void> {
  const { runId, url, jobId, withEvents, reportedSeq, reportedRest } = watch;
  const { state, events } = withEvents
    ? await eventsAfter(runId, reportedSeq)
    : { state: await log.load(runId), events: [] };
  const rest = restOf(state);
  const restName = rest ? (state.wait?.id ?? `ending-${state.endings}`) : reportedRest;
  const news = [...(events.length > 0 ? [{ events }] : []), ...(restName === reportedRest ? [] : [rest])];
  const about = { jobId, taskId: runId, batchId: state.belonging.batchId ?? undefined };
  // First, because once the run is reported nothing brings a worker back here.
  if (restName !== reportedRest) await reportBatchIfDone(store, state, url);
  await store.callbacks.report(
    runId,
    { from: watch, to: { reportedSeq: state.seq, reportedRest: restName } },
    news.map((piece) => ({ subject: runId, url, body: JSON.stringify({ ...about, ...piece }) })),
  );
}
