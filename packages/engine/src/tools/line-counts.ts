import { diffArrays } from "diff";
import { linesIn, sharedEnds } from "../workspace/hunks.ts";

/** A line diff is quadratic in the number of lines that differ. */
const MAX_DIFFED_EDITS = 1000;

export function countLines(before: Buffer | null, after: Buffer): { added: number; removed: number } {
  const [oldLines, newLines] = withoutCommonEnds(before ? linesIn(before) : [], linesIn(after));
  // A line that the other side lacks is certainly changed, and leaving those out makes most diffs trivial.
  const oldShared = only(oldLines, new Set(newLines));
  const newShared = only(newLines, new Set(oldLines));
  const parts = diffArrays(oldShared, newShared, { maxEditLength: MAX_DIFFED_EDITS }) ?? [];
  const kept = parts.reduce((sum, { added, removed, count }) => (added || removed ? sum : sum + count), 0);
  return { added: newLines.length - kept, removed: oldLines.length - kept };
}

function withoutCommonEnds(a: string[], b: string[]): [string[], string[]] {
  const { head, tail } = sharedEnds(a, b);
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
}

function only(lines: string[], allowed: Set<string>): string[] {
  return lines.filter((line) => allowed.has(line));
}
