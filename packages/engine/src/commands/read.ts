import { type Projection, project } from "../core/public-events.ts";
import { statusOf } from "../core/task-view.ts";
import type { FileSide, Following } from "../engine.ts";
import type { Blobs } from "../ports/workspace.ts";
import { type FileVersion, hasEnded, type PublicEvent, waitsForPerson } from "../protocol/index.ts";
import type { RunLog } from "../runtime/run-log.ts";

const SHOWN_FILE_BYTES = 2 * 1024 * 1024;

export async function* publicEvents(
  log: RunLog,
  id: string,
  { after, signal, until }: Following & { until: "ended" | "waiting" },
): AsyncGenerator<PublicEvent> {
  let projection: Projection | null = null;
  for await (const { events, caughtUp } of log.follow(id, 0, signal)) {
    for (const event of events) {
      projection = project(projection, event);
      yield* projection.events.filter(({ id }) => id > after);
    }
    // Judged only at the log's end, because a task that once ended may have been reopened since.
    const status = caughtUp && projection ? statusOf(projection.state) : null;
    if (status && (hasEnded(status) || (until === "waiting" && waitsForPerson(status)))) return;
  }
}

export async function fileSide(blobs: Blobs, version: FileVersion | null, isBinary: boolean): Promise<FileSide> {
  if (!version) return null;
  const bytes = await blobs.get(version.blob);
  return { text: isBinary || bytes.length > SHOWN_FILE_BYTES ? null : bytes.toString(), size: bytes.length };
}
