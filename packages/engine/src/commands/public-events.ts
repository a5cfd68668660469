import { type Projection, project } from "../core/public-events.ts";
import { statusOf } from "../core/task-view.ts";
import type { Following } from "../engine.ts";
import { type EventsEnd, hasEnded, type PublicEvent, waitsForPerson } from "../protocol/index.ts";
import type { RunLog } from "../runtime/run-log.ts";

export async function* publicEvents(
  log: RunLog,
  id: string,
  { after, signal, until }: Following & { until: EventsEnd },
): AsyncGenerator<PublicEvent> {
  let projection: Projection | null = null;
  for await (const { events, caughtUp } of log.follow(id, 0, signal)) {
    for (const event of events) {
      projection = project(projection, event);
      yield* projection.events.filter(({ id }) => id > after);
    }
    if (caughtUp && until === "now") return;
    // Judged only at the log's end, because a task that once ended may have been reopened since.
    const status = caughtUp && projection ? statusOf(projection.state) : null;
    if (status && (hasEnded(status) || (until === "waiting" && waitsForPerson(status)))) return;
  }
}
