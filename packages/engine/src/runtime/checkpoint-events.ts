import { pathsBetween } from "../core/checkpoints.ts";
import type { Blobs, FileUpdate } from "../ports/workspace.ts";
import { type Checkpoint, type EventBody, type PersonEdit, sameVersion } from "../protocol/index.ts";
import { checkpointHash } from "../support/checkpoint-hash.ts";
import { contentOf, describeChange, shortDiff } from "../workspace/index.ts";

export function advance(checkpoint: Checkpoint, updates: FileUpdate[]): Checkpoint {
  const next = new Map(checkpoint);
  for (const { diff: _diff, ...change } of updates) {
    if (sameVersion(change.before, change.after)) next.delete(change.path);
    else next.set(change.path, change);
  }
  return next;
}

/** The events that move a checkpoint on by these updates. */
export function checkpointEvents(checkpoint: Checkpoint, updates: FileUpdate[]): EventBody[] {
  if (updates.length === 0) return [];
  const changes = updates.map(({ diff, ...change }): EventBody => ({ type: "file_changed", change, diff }));
  return [...changes, { type: "checkpoint_saved", hash: checkpointHash(advance(checkpoint, updates)) }];
}

/** What the agents will be told of a person's updates: the step from the checkpoint, not from the base. */
export async function describeEdit(
  checkpoint: Checkpoint,
  updates: FileUpdate[],
  { way, blobs }: { way: PersonEdit["way"]; blobs: Blobs },
): Promise<EventBody> {
  const steps = updates.map(({ path, before, after }) => {
    const earlier = checkpoint.get(path);
    return { path, before: earlier ? earlier.after : before, after };
  });
  const diff = await shortDiff(steps, blobs);
  return { type: "files_edited", edit: { way, paths: updates.map(({ path }) => path), diff } };
}

/** The updates that turn one checkpoint into another on the same base. */
async function updatesBetween(from: Checkpoint, to: Checkpoint, blobs: Blobs): Promise<FileUpdate[]> {
  const updates: FileUpdate[] = [];
  for (const path of pathsBetween(from, to)) {
    const change = to.get(path);
    const before = await contentOf((change ?? from.get(path))?.before ?? null, blobs);
    updates.push(describeChange(path, before, change ? await contentOf(change.after, blobs) : before));
  }
  return updates;
}

export async function moveEvents(from: Checkpoint, to: Checkpoint, blobs: Blobs): Promise<EventBody[]> {
  return checkpointEvents(from, await updatesBetween(from, to, blobs));
}
