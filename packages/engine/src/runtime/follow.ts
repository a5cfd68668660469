import type { Unsubscribe } from "../ports/queue.ts";
import { isOutage, type RunEvent } from "../protocol/index.ts";
import { createBell } from "../support/bell.ts";

/** How long a follower goes without a hint before it looks for itself. */
const POLL_MS = 5000;
/** A follower that falls further behind than this reads from the store, so a slow one can't fill the memory. */
const MOST_HANDED_EVENTS = 100;

export interface LogBatch {
  events: RunEvent[];
  caughtUp: boolean;
}

interface LogSource {
  read(after: number): Promise<{ events: RunEvent[]; more: boolean }>;
  onHint(listener: (seq: number | null) => void): Unsubscribe;
  onOwnAppend(listener: (events: RunEvent[]) => void): Unsubscribe;
}

/** A follower outlasts an outage, and then reads on from where it was. */
function sitOut(error: unknown): null {
  if (isOutage(error)) return null;
  throw error;
}

/** The events after a `seq`, then each new one until the signal aborts. */
export async function* followLog(after: number, signal: AbortSignal, source: LogSource): AsyncGenerator<LogBatch> {
  const bell = createBell();
  let handed: RunEvent[] = [];
  let newestHanded = 0;
  const stops = [
    source.onHint((seq) => (seq === null || seq > newestHanded) && bell.ring()),
    source.onOwnAppend((events) => {
      const follows = handed.length < MOST_HANDED_EVENTS && events[0]?.seq === (handed.at(-1)?.seq ?? 0) + 1;
      handed = follows ? [...handed, ...events] : events;
      newestHanded = events.at(-1)?.seq ?? newestHanded;
      bell.ring();
    }),
  ];
  signal.addEventListener("abort", bell.ring);
  try {
    for (let seq = after, announcedEnd = false; !signal.aborted; ) {
      const atHand = handed.filter((event) => event.seq > seq);
      handed = [];
      const page = atHand[0]?.seq === seq + 1 ? { events: atHand, more: false } : await source.read(seq).catch(sitOut);
      if (!page) {
        await bell.wait(POLL_MS);
        continue;
      }
      const { events, more } = page;
      seq = events.at(-1)?.seq ?? seq;
      if (events.length > 0 || !announcedEnd) yield { events, caughtUp: !more };
      announcedEnd = !more;
      if (!more) await bell.wait(POLL_MS);
    }
  } finally {
    for (const stop of stops) stop();
    signal.removeEventListener("abort", bell.ring);
  }
}
