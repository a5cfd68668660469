import { type Checkpoint, type FileVersion, sameVersion } from "../protocol/index.ts";

/** One path's step from one checkpoint to another. */
export interface FileStep {
  path: string;
  before: FileVersion | null;
  after: FileVersion | null;
}

/** The paths at which two checkpoints on one base differ. */
export function pathsBetween(one: Checkpoint, other: Checkpoint): string[] {
  if (one === other) return [];
  const isSame = (path: string): boolean =>
    one.has(path) && other.has(path) && sameVersion(one.get(path)?.after, other.get(path)?.after);
  return [...new Set([...one.keys(), ...other.keys()])].filter((path) => !isSame(path));
}

export function stepsBetween(from: Checkpoint, to: Checkpoint): FileStep[] {
  return pathsBetween(from, to).map((path) => {
    const [was, now] = [from.get(path), to.get(path)];
    const base = (was ?? now)?.before ?? null;
    return { path, before: was ? was.after : base, after: now ? now.after : base };
  });
}

/** One checkpoint, with some paths as another has them. */
export function withPathsOf(checkpoint: Checkpoint, other: Checkpoint, paths: string[]): Checkpoint {
  const next = new Map(checkpoint);
  for (const path of paths) {
    const change = other.get(path);
    if (change) next.set(path, change);
    else next.delete(path);
  }
  return next;
}
