import { progressOf } from "../core/batch-view.ts";
import { type Projection, project } from "../core/public-events.ts";
import { type RunState, required } from "../core/state.ts";
import type { Reported, Watch } from "../ports/callbacks.ts";
import type { Store } from "../ports/store.ts";
import type { PublicEvent } from "../protocol/index.ts";
import type { RunLog } from "../runtime/run-log.ts";

const EVENT_BYTES_PER_LETTER = 4 * 1024 * 1024;
const CANCELLED = { code: "cancelled", message: "The task was cancelled.", recoverable: false };

/** What a callback is told of a run that has ended or waits. */
function restOf({ ended, result, error, wait }: RunState): object | null {
  if (ended === "complete") return { status: "complete", result };
  if (ended) return { status: "error", error: ended === "cancelled" ? CANCELLED : error };
  return wait && { status: "waiting", waiting: wait };
}

/** The public events after a `seq`, and the run as it was after the last of them. Stops early when they are large. */
async function eventsAfter(
  { runs }: Store,
  runId: string,
  seq: number,
): Promise<{ state: RunState; events: PublicEvent[] }> {
  const events: PublicEvent[] = [];
  let projection: Projection | null = null;
  let bytes = 0;
  for (let more = true; more; ) {
    const page = await runs.read(runId, projection?.state.seq ?? 0);
    more = page.more;
    for (const event of page.events) {
      projection = project(projection, event);
      if (event.seq <= seq) continue;
      events.push(...projection.events);
      bytes += JSON.stringify(projection.events).length;
      // Never between an event and its consequences, which share their time.
      const next = page.events[event.seq - (page.events[0]?.seq ?? 0) + 1];
      if (bytes > EVENT_BYTES_PER_LETTER && next && next.at !== event.at) return { state: projection.state, events };
    }
  }
  return { state: required(projection, "start").state, events };
}

async function reportBatchIfDone(
  { batches, callbacks }: Store,
  { owner, belonging }: RunState,
  url: string,
): Promise<void> {
  const batch = belonging.batchId && (await batches.find(owner, { id: belonging.batchId }));
  if (!batch) return;
  const { done, counts } = progressOf(batch.runs);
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
  store: Store,
  log: RunLog,
  watch: Watch & Reported & { runId: string },
): Promise<void> {
  const { runId, url, jobId, withEvents, reportedSeq, reportedRest } = watch;
  const { state, events } = withEvents
    ? await eventsAfter(store, runId, reportedSeq)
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
