import { type StructuredPatchHunk, structuredPatch } from "diff";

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
  const hunks = old === next ? [] : (found ?? [replacement(old, next)]);
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
  return { bytes: Buffer.from(hunks.map(format).join(""), "latin1"), additions: count("+"), deletions: count("-") };
}

function format({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}\n`;
}

function replacement(oldText: string, nextText: string): StructuredPatchHunk {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [old, next] = [linesOf(oldText), linesOf(nextText)];
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === next[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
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
