import type { Hunk } from "@proofloop/engine/protocol";
import { groupBy } from "../../client/group-by.ts";

/** Counted from 1, and both ends belong to it. */
export interface LineRange {
  start: number;
  end: number;
}

/** Each with its ending, split as the engine splits them. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Where a line of the old side is on the new. One that was removed goes to the line above the gap, which may be 0. */
export function followLine(hunks: Hunk[], line: number): number {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return line;
  const depth = line - hunk.oldStart;
  return (
    hunk.newStart + (depth < hunk.oldLines ? Math.min(depth, hunk.newLines - 1) : depth - hunk.oldLines + hunk.newLines)
  );
}

export function followRange(hunks: Hunk[], { start, end }: LineRange): LineRange & { isChanged: boolean } {
  const isChanged = hunks.some(({ oldStart, oldLines }) => oldStart <= end && oldStart + oldLines > start);
  return { start: followLine(hunks, start), end: followLine(hunks, end), isChanged };
}

/** The place of the hunk that holds a line of the new side, or else of the next one, or else of the last. */
export function hunkAt(hunks: Hunk[], line: number): number {
  const place = hunks.findIndex(({ newStart, newLines }) => line < newStart + Math.max(newLines, 1));
  return place < 0 ? hunks.length - 1 : place;
}

/** Among repeated lines a hunk can start at several places. This moves the engine's hunks to where the editor drew them. */
export function alignHunks(hunks: Hunk[], drawn: Hunk[]): Hunk[] {
  const shapeOf = (hunk: Hunk): string => `${hunk.oldLines} ${hunk.newLines} ${hunk.newStart - hunk.oldStart}`;
  const [ours, theirs] = [groupBy(hunks, shapeOf), groupBy(drawn, shapeOf)];
  return hunks.map((hunk) => {
    const [twins, matches] = [ours.get(shapeOf(hunk)), theirs.get(shapeOf(hunk))];
    const canSlide = hunk.oldLines === 0 || hunk.newLines === 0;
    return (canSlide && twins?.length === 1 && matches?.length === 1 && matches[0]) || hunk;
  });
}

/** FNV-1a. It tells versions of a text apart, and guards nothing. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++) hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** A hunk's key stays the same while other parts of its file change. */
export function hunkKeys(hunks: Hunk[], after: string): string[] {
  const lines = linesOf(after);
  return hunks.map(({ oldStart, oldLines, newStart, newLines }) => {
    const text = lines.slice(newStart - 1, newStart - 1 + newLines).join("");
    return `${oldStart},${oldLines},${fingerprint(text)}`;
  });
}

export function textWithoutHunk(
  before: string,
  after: string,
  { oldStart, oldLines, newStart, newLines }: Hunk,
): string {
  const lines = linesOf(after);
  const restored = linesOf(before).slice(oldStart - 1, oldStart - 1 + oldLines);
  return [lines.slice(0, newStart - 1), restored, lines.slice(newStart - 1 + newLines)].flat().join("");
}
