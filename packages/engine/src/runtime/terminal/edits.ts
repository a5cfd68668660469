import type { RunState } from "../../core/state.ts";
import type { Blobs, Snapshot } from "../../ports/workspace.ts";
import { listed, sameVersion } from "../../protocol/index.ts";
import type { Bench } from "../bench.ts";
import { checkpointEvents, describeEdit } from "../checkpoint-events.ts";
import type { EventsFor } from "../recorder.ts";

const PATHS_NAMED = 3;

export interface EditLog {
  state(): RunState;
  blobs: Blobs;
  append(eventsFor: EventsFor): Promise<void>;
}

/** Records what has changed on disk as the person's edit. `notice` says what can't be recorded. */
export async function recordShellEdits(
  bench: Bench,
  { state, blobs, append }: EditLog,
): Promise<{ paths: string[]; notice: string | null }> {
  const { updates: found, leftOut } = await bench.snapshot();
  const { files } = state();
  // Undoing an agent's scratch work changes the disk, but not the task's files.
  const updates = found.filter(({ path, before, after }) => {
    const logged = files.get(path);
    return !sameVersion(after, logged ? logged.after : before);
  });
  if (updates.length > 0) {
    const edit = await describeEdit(files, updates, { way: "terminal", blobs });
    await append((now) => [...checkpointEvents(now.files, updates), edit]);
  }
  return { paths: updates.map(({ path }) => path), notice: noticeOf(leftOut) };
}

function noticeOf(leftOut: Snapshot["leftOut"]): string | null {
  if (leftOut.length === 0) return null;
  const named = leftOut.map(({ path, reason }) => `${path} (${reason.replaceAll("_", " ")})`);
  return `Not part of the change, and gone when the sandbox closes: ${listed(named, PATHS_NAMED)}.`;
}
