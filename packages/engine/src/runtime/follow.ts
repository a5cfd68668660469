import type { Unsubscribe } from "../ports/queue.ts";
import type { RunEvent } from "../protocol/index.ts";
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
  onHint(listener: (seq: number) => void): Unsubscribe;
  onOwnAppend(listener: (events: RunEvent[]) => void): Unsubscribe;
}

/** The events after a `seq`, then each new one until the signal aborts. */
export async function* followLog(after: number, signal: AbortSignal, source: LogSource): AsyncGenerator<LogBatch> {
  const bell = createBell();
  let handed: RunEvent[] = [];
  const stops = [
    source.onHint(bell.ring),
    source.onOwnAppend((events) => {
      const follows = handed.length < MOST_HANDED_EVENTS && events[0]?.seq === (handed.at(-1)?.seq ?? 0) + 1;
      handed = follows ? [...handed, ...events] : events;
    }),
  ];
  signal.addEventListener("abort", bell.ring);
  try {
    for (let seq = after, announcedEnd = false; !signal.aborted; ) {
      const atHand = handed.filter((event) => event.seq > seq);
      handed = [];
      const { events, more } = atHand[0]?.seq === seq + 1 ? { events: atHand, more: false } : await source.read(seq);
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
