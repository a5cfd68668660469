import type { FileUpdate } from "../ports/workspace.ts";
import { type Checkpoint, type EventBody, sameVersion } from "../protocol/index.ts";
import { checkpointHash } from "../support/checkpoint-hash.ts";

/** The events that move a checkpoint on by these updates. */
export function checkpointEvents(checkpoint: Checkpoint, updates: FileUpdate[]): EventBody[] {
  if (updates.length === 0) return [];
  const next = new Map(checkpoint);
  const changes = updates.map(({ diff, ...change }): EventBody => {
    if (sameVersion(change.before, change.after)) next.delete(change.path);
    else next.set(change.path, change);
    return { type: "file_changed", change, diff };
  });
  return [...changes, { type: "checkpoint_saved", hash: checkpointHash(next) }];
}
