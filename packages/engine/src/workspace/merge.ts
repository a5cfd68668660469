import type { Blobs, FileLimits, FileUpdate, Merge } from "../ports/workspace.ts";
import { type Checkpoint, type FileChange, type MergeConflict, sameVersion } from "../protocol/index.ts";
import type { BaseFiles } from "./base-files.ts";
import type { GitIn } from "./git.ts";
import { isBinary } from "./hunks.ts";
import { mergeLines } from "./merge-lines.ts";
import { type Content, contentOf, describeChange } from "./patch.ts";
import { collidesWith } from "./paths.ts";
import type { Storage } from "./storage.ts";

interface Parts {
  /** Those of the new base. */
  files: BaseFiles;
  blobs: Blobs;
  limits: FileLimits;
  gitIn: GitIn;
  storage: Storage;
}

type Step = Pick<FileChange, "path" | "before" | "after">;

interface Merged {
  next: Content | null;
  conflict?: MergeConflict["kind"];
}

/** For a file that both sides have, and have changed in different ways. `old` is null where both added it. */
async function mergeContents(
  { old, task, base }: { old: Content | null; task: Content; base: Content },
  parts: Parts,
): Promise<Merged> {
  const sides = [old, task, base].filter((side) => side !== null);
  if (sides.some(({ version }) => version.mode === "120000")) return { next: base, conflict: "link" };
  const { mode } = (task.version.mode === old?.version.mode ? base : task).version;
  const withMode = ({ bytes, version }: Content): Merged => ({ next: { bytes, version: { ...version, mode } } });
  if (task.version.blob === old?.version.blob) return withMode(base);
  if ([old?.version.blob, task.version.blob].includes(base.version.blob)) return withMode(task);
  if (sides.some(({ bytes }) => isBinary(bytes))) return { next: base, conflict: "binary" };
  if (base.bytes.length > parts.limits.fileBytes) return { next: base, conflict: "too_large" };

  const versions = { old: old?.bytes ?? Buffer.of(), task: task.bytes, base: base.bytes };
  const { bytes, isClean } = await mergeLines(versions, parts);
  if (bytes.length > parts.limits.fileBytes) return { next: base, conflict: "too_large" };
  const next = { bytes, version: { blob: await parts.blobs.put(bytes), mode } };
  return isClean ? { next } : { next, conflict: "lines" };
}

async function mergeFile({ path, before, after }: Step, base: Content | null, parts: Parts): Promise<Merged> {
  const { files, blobs } = parts;
  if (sameVersion(before, after)) return { next: base };
  if (after ? files.refusal(path) : files.isDenied(path)) return { next: base, conflict: "denied" };
  if (sameVersion(base?.version, after)) return { next: base };
  const task = await contentOf(after, blobs);
  if (sameVersion(base?.version, before)) return { next: task };
  if (!base) return { next: base, conflict: "removed_by_base" };
  if (!task) return { next: base, conflict: "removed_by_task" };
  return mergeContents({ old: await contentOf(before, blobs), task, base }, parts);
}

/** Where a conflict can't be marked in the file, the base's side stands, so that no one else's work is undone unseen. */
export async function mergeChange(steps: Iterable<Step>, parts: Parts): Promise<Merge> {
  const updates = new Map<string, FileUpdate>();
  const conflicts: MergeConflict[] = [];
  for (const change of steps) {
    const { path } = change;
    const base = await parts.files.store(path);
    const { next, conflict } = await mergeFile(change, base, parts);
    updates.set(path, describeChange(path, base, next));
    if (conflict) conflicts.push({ path, kind: conflict });
  }

  const isTaken = collidesWith([...parts.files.files.keys()].filter((path) => updates.get(path)?.after !== null));
  for (const { path, before, after } of updates.values()) {
    if (before || !after || !isTaken(path)) continue;
    updates.set(path, describeChange(path, null, null));
    conflicts.push({ path, kind: "folder" });
  }
  return { updates: [...updates.values()], conflicts: conflicts.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

/** The same merge, with a checkpoint laid over the base standing in for the new base. */
export async function mergeOnto(checkpoint: Checkpoint, steps: Step[], parts: Parts): Promise<Merge> {
  const { files: base, blobs } = parts;
  const present = new Map(base.files);
  for (const [path, { after }] of checkpoint) {
    if (after) present.set(path, after);
    else present.delete(path);
  }
  const store: BaseFiles["store"] = (path) =>
    checkpoint.has(path) ? contentOf(present.get(path) ?? null, blobs) : base.store(path);
  const { updates, conflicts } = await mergeChange(steps, { ...parts, files: { ...base, files: present, store } });
  const onBase: FileUpdate[] = [];
  for (const { path, after } of updates)
    onBase.push(describeChange(path, await base.store(path), await contentOf(after, blobs)));
  return { updates: onBase, conflicts };
}
