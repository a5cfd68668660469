import { LRUCache } from "lru-cache";
import { type Projection, project } from "../core/public-events.ts";
import { type RunState, required } from "../core/state.ts";
import type { Runs } from "../ports/store.ts";
import type { PublicEvent } from "../protocol/index.ts";
import { pagesAfter } from "../support/log-pages.ts";

const EVENT_BYTES_PER_LETTER = 4 * 1024 * 1024;
const REMEMBERED_RUNS = 200;
const REMEMBERED_MS = 5 * 60_000;

/** The public events after a `seq`, and the run as it was after the last of them. Stops early when they are large. */
export type EventReader = (runId: string, seq: number) => Promise<{ state: RunState; events: PublicEvent[] }>;

/** It remembers how far it has folded each live run, so that a report costs only what is new. */
export function createEventReader(runs: Pick<Runs, "read">): EventReader {
  const folded = new LRUCache<string, Projection>({ max: REMEMBERED_RUNS, ttl: REMEMBERED_MS, ttlAutopurge: true });

  async function foldOn(
    known: Projection | null,
    runId: string,
    seq: number,
  ): Promise<{ projection: Projection; events: PublicEvent[] }> {
    const events: PublicEvent[] = [];
    let projection = known;
    let bytes = 0;
    for await (const page of pagesAfter(known?.state.seq ?? 0, (after) => runs.read(runId, after))) {
      for (const [place, event] of page.entries()) {
        projection = project(projection, event);
        if (event.seq <= seq) continue;
        events.push(...projection.events);
        bytes += JSON.stringify(projection.events).length;
        // Never between an event and its consequences, which share their time.
        const next = page[place + 1];
        if (bytes > EVENT_BYTES_PER_LETTER && next && next.at !== event.at) return { projection, events };
      }
    }
    return { projection: required(projection, "start"), events };
  }

  return async (runId, seq) => {
    const known = folded.get(runId);
    // After a report that was not saved, what is remembered lies past events that are still to be told.
    const { projection, events } = await foldOn(known && known.state.seq <= seq ? known : null, runId, seq);
    if (projection.state.ended) folded.delete(runId);
    else folded.set(runId, projection);
    return { state: projection.state, events };
  };
}
