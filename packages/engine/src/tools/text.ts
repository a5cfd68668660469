import type { Note } from "../ports/notes.ts";

const MAX_LINE_CHARACTERS = 2000;
/** As far as git looks for a NUL. */
const BINARY_PROBE_BYTES = 8000;

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, BINARY_PROBE_BYTES).includes(0);
}

/** For showing only: it drops a BOM and the line endings, and bytes that aren't UTF-8 become U+FFFD. */
export function linesOf(bytes: Buffer): string[] {
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function numberedLine(line: string, number: number, note: Note): string {
  const cut = line.length - MAX_LINE_CHARACTERS;
  if (cut <= 0) return `${number}\t${line}`;
  return `${number}\t${line.slice(0, MAX_LINE_CHARACTERS)} ${note("tool_line_cut", { cut })}`;
}

/** Keeps so many characters at each end. With nothing to cut, `start` is the whole text. */
export function cutMiddle(text: string, first: number, last: number): { start: string; cutBytes: number; end: string } {
  if (text.length <= first + last) return { start: text, cutBytes: 0, end: "" };
  const cutBytes = Buffer.byteLength(text.slice(first, -last));
  return { start: text.slice(0, first), cutBytes, end: text.slice(-last) };
}
