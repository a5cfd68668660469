import { diff3Merge } from "node-diff3";

/** Both sets of changes to `from`, or null where they touch the same lines. */
export function mergeText(from: string, mine: string, theirs: string): string | null {
  const regions = diff3Merge(mine.split("\n"), from.split("\n"), theirs.split("\n"));
  return regions.every(({ ok }) => ok) ? regions.flatMap(({ ok = [] }) => ok).join("\n") : null;
}
