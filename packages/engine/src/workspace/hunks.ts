import { diffArrays, type StructuredPatchHunk, structuredPatch } from "diff";
import type { Hunk } from "../protocol/index.ts";

export interface Hunks {
  bytes: Buffer;
  additions: number;
  deletions: number;
}

/** The search takes time by the square of this. Past it, all between the first and last change counts as replaced. */
const MAX_EDITED_LINES = 2000;
const CONTEXT_LINES = 3;

export function isBinary(bytes: Buffer): boolean {
  return bytes.includes(0);
}

/** The body of a unified diff. Latin-1 maps bytes to characters one to one, so every encoding passes unchanged. */
export function hunksOf(before: Buffer, after: Buffer): Hunks {
  const [old, next] = [before.toString("latin1"), after.toString("latin1")];
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITED_LINES };
  const found = old && next ? structuredPatch("", "", old, next, "", "", options)?.hunks : undefined;
  const hunks = old === next ? [] : (found ?? [replacement(linesIn(before), linesIn(after))]);
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
  return { bytes: Buffer.from(hunks.map(format).join(""), "latin1"), additions: count("+"), deletions: count("-") };
}

function format({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}\n`;
}

/** Each with its line ending, and one character for each byte. */
export function linesIn(bytes: Buffer): string[] {
  return bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function sharedEnds(old: string[], next: string[]): { head: number; tail: number } {
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === next[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return { head, tail };
}

/** The runs of changed lines. These are what a person keeps or drops, and what the engine tries one by one. */
export function splitHunks(before: Buffer, after: Buffer): Hunk[] {
  const [old, next] = [linesIn(before), linesIn(after)];
  const changes = diffArrays(old, next, { maxEditLength: MAX_EDITED_LINES });
  if (!changes) {
    const { head, tail } = sharedEnds(old, next);
    const [oldLines, newLines] = [old.length - head - tail, next.length - head - tail];
    return [{ oldStart: head + 1, oldLines, newStart: head + 1, newLines }];
  }
  const hunks: Hunk[] = [];
  let open: Hunk = { oldStart: 1, oldLines: 0, newStart: 1, newLines: 0 };
  for (const { added, removed, count } of changes) {
    if (added || removed) {
      open[added ? "newLines" : "oldLines"] += count;
      if (hunks.at(-1) !== open) hunks.push(open);
    } else {
      const [oldStart, newStart] = [open.oldStart + open.oldLines + count, open.newStart + open.newLines + count];
      open = { oldStart, oldLines: 0, newStart, newLines: 0 };
    }
  }
  return hunks;
}

/** `after`, with one hunk as it was in `before`. */
export function withoutHunk(before: Buffer, after: Buffer, { oldStart, oldLines, newStart, newLines }: Hunk): Buffer {
  const next = linesIn(after);
  const restored = linesIn(before).slice(oldStart - 1, oldStart - 1 + oldLines);
  const lines = [next.slice(0, newStart - 1), restored, next.slice(newStart - 1 + newLines)];
  return Buffer.from(lines.flat().join(""), "latin1");
}

function replacement(old: string[], next: string[]): StructuredPatchHunk {
  const { head, tail } = sharedEnds(old, next);
  const start = Math.max(0, head - CONTEXT_LINES);
  const unshown = start + Math.max(0, tail - CONTEXT_LINES);
  const marked = (sign: string, lines: string[]): string[] =>
    lines.map((line) => sign + (line.endsWith("\n") ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`));
  return {
    oldStart: start + 1,
    newStart: start + 1,
    oldLines: old.length - unshown,
    newLines: next.length - unshown,
    lines: [
      marked(" ", old.slice(start, head)),
      marked("-", old.slice(head, old.length - tail)),
      marked("+", next.slice(head, next.length - tail)),
      marked(" ", old.slice(old.length - tail).slice(0, CONTEXT_LINES)),
    ].flat(),
  };
}
