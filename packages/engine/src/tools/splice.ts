import { diffArrays } from "diff";

// Every string in this file holds one character for each byte (latin1), so no encoding is ever guessed or changed.

const BOM = "\xEF\xBB\xBF";
/** Aligning lines is quadratic in the number that differ. */
const MAX_ALIGNED_EDITS = 1000;

/** Byte offsets into a file. `end` is the first byte after the match. */
export interface Match {
  start: number;
  end: number;
  line: number;
}

/** Finds `text` whatever its line endings or the file's. With `overlap`, matches may share bytes. */
export function findMatches(bytes: Buffer, text: string, options: { limit: number; overlap: boolean }): Match[] {
  const file = bytes.toString("latin1");
  const haystack = withLf(file);
  const needle = withLf(encode(text, file));
  const matches: Match[] = [];
  const starts = cursor(file);
  const ends = cursor(file);
  let index = needle ? haystack.indexOf(needle, bomOf(file).length) : -1;
  while (index !== -1 && matches.length < options.limit) {
    const { offset, line } = starts(index);
    matches.push({ start: offset, end: ends(index + needle.length).offset, line });
    index = haystack.indexOf(needle, index + (options.overlap ? 1 : needle.length));
  }
  return matches;
}

/** Puts `text` in the place of each match. Every other byte is copied. */
export function splice(bytes: Buffer, matches: Match[], text: string): Buffer {
  const file = bytes.toString("latin1");
  const replacement = encode(text, file);
  const adaptEndings = replacement.includes("\n") && file.includes("\n");
  let spliced = "";
  let copied = 0;
  for (const { start, end } of matches) {
    spliced += file.slice(copied, start);
    spliced += adaptEndings ? withEndings(replacement, file.slice(start, end), endingNear(file, end)) : replacement;
    copied = end;
  }
  return Buffer.from(spliced + file.slice(copied), "latin1");
}

/** New content for a whole file, with the BOM and the line endings of the old. */
export function rewrite(bytes: Buffer, text: string): Buffer {
  const start = bomOf(bytes.toString("latin1", 0, BOM.length)).length;
  return splice(bytes, [{ start, end: bytes.length, line: 1 }], text);
}

function bomOf(file: string): string {
  return file.startsWith(BOM) ? BOM : "";
}

/** A file's own BOM always stays, so one at the start of the text would be a second. */
function encode(text: string, file: string): string {
  const encoded = Buffer.from(text).toString("latin1");
  return bomOf(file) ? encoded.slice(bomOf(encoded).length) : encoded;
}

function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Maps rising indexes in `withLf(file)` to places in the file. */
function cursor(file: string): (index: number) => { offset: number; line: number } {
  let reached = 0;
  let offset = 0;
  let line = 1;
  return (index) => {
    for (; reached < index; reached++) {
      if (file[offset] === "\r" && file[offset + 1] === "\n") offset++;
      if (file[offset++] === "\n") line++;
    }
    return { offset, line };
  };
}

/** The ending of the line that holds `offset`, or of the line before when it has none. */
function endingNear(file: string, offset: number): string {
  const next = file.indexOf("\n", offset);
  return file[(next === -1 ? file.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
}

/** A line that stays keeps its ending. A new one takes that of the line that it replaces, or else follows. */
function withEndings(text: string, replaced: string, following: string): string {
  const lines = text.split(/\r?\n/);
  const endings = [...(replaced.match(/\r?\n/g) ?? []), following];
  if (endings.every((ending) => ending === following)) return lines.join(following);
  const origins = originsOf(lines, replaced.split(/\r?\n/));
  const last = lines.length - 1;
  return lines
    .map((line, index) => (index === last ? line : line + (endings[origins[index] ?? index] ?? following)))
    .join("");
}

/** For each new line, the index of the old line that it is, replaces or follows. Empty when too many differ. */
function originsOf(lines: string[], oldLines: string[]): number[] {
  const origins: number[] = [];
  let passed = 0;
  let replaceable = 0;
  for (const { added, removed, count } of diffArrays(oldLines, lines, { maxEditLength: MAX_ALIGNED_EDITS }) ?? []) {
    for (let step = 0; step < count && !removed; step++) {
      origins.push(added ? Math.max(0, Math.min(passed - replaceable + step, passed - 1)) : passed + step);
    }
    if (!added) passed += count;
    replaceable = removed ? count : 0;
  }
  return origins;
}
