import { type Checkpoint, type FileEdit, FileVersion, sameVersion } from "@proofloop/engine/protocol";
import { z } from "zod";
import { client } from "../../client/api.ts";
import type { Entry } from "./entries.ts";
import { table } from "./stored-table.ts";

const MAX_UNDOS = 100;

const Version = FileVersion.nullable();
/** One path: what the base has, what the change had, and what the drop left. */
const Step = z.object({ path: z.string(), base: Version, had: Version, left: Version });
type Step = z.infer<typeof Step>;

const Drop = z.object({ id: z.string(), path: z.string(), line: z.number().nullable(), steps: z.array(Step) });
export type Drop = z.infer<typeof Drop>;

export const drops = table("drops", Drop);

function record(taskId: string, drop: Drop): void {
  drops.change(taskId, (rows) => {
    rows.delete(drop.id);
    rows.set(drop.id, drop);
    for (const id of [...rows.keys()].slice(0, -MAX_UNDOS)) rows.delete(id);
  });
}

async function put(
  id: string,
  path: string,
  from: FileVersion | null,
  to: FileEdit["to"],
): Promise<FileVersion | null> {
  return (await client.editFile.mutate({ id, path, expected: from?.blob ?? null, to })).version;
}

export async function dropHunk(
  taskId: string,
  { path, from, before, after }: Entry,
  { line, to }: { line: number; to: FileEdit["to"] },
): Promise<FileVersion | null> {
  const left = await put(taskId, path, after, to);
  const steps = [{ path, base: from === undefined ? before : null, had: after, left }];
  if (!sameVersion(left, after)) record(taskId, { id: `${after?.blob} ${path}`, path, line, steps });
  return left;
}

export async function dropFile(taskId: string, { path, from, before, after }: Entry): Promise<void> {
  const back = (path: string, base: Step["base"], had: Step["had"]): Step => ({ path, base, had, left: base });
  const all = from === undefined ? [back(path, before, after)] : [back(path, null, after), back(from, before, null)];
  const steps: Step[] = [];
  // Recorded step by step, so that half a rename can be undone too.
  for (const step of all) {
    await put(taskId, step.path, step.had, { version: step.base });
    steps.unshift(step);
    record(taskId, { id: `${after?.blob} ${path}`, path, line: null, steps: [...steps] });
  }
}

export async function undoDrop(taskId: string, { id, steps }: Drop): Promise<void> {
  for (const { path, had, left } of steps) await put(taskId, path, left, { version: had });
  drops.change(taskId, (rows) => rows.delete(id));
}

/** Newest first. An undo puts a whole version back, so it is offered only while the file is as the drop left it. */
export function undoable(all: ReadonlyMap<string, Drop>, files: Checkpoint): Drop[] {
  const isAsLeft = ({ path, base, left }: Step): boolean =>
    sameVersion(files.has(path) ? files.get(path)?.after : base, left);
  return [...all.values()].filter(({ steps }) => steps.every(isAsLeft)).reverse();
}
