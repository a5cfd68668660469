const FENCE = /^\s*(?:(`{3,})[^`]*|(~{3,}).*)$/;

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** A fence's own lines count too. */
  isCode: boolean;
}

/** What was read, and what keeps it from counting. */
export type Read<Value> = Value & { faults: string[] };

/** A Markdown text's lines, and where a code fence begins that never ends. */
export function linesOf(markdown: string): { lines: Line[]; unclosed: number | null } {
  let open: { marks: string; number: number } | null = null;
  const lines: Line[] = [];
  for (const text of markdown.replace(/^\uFEFF/, "").split(/\r\n?|\n/)) {
    const number = lines.length + 1;
    const [, ticks, tildes] = FENCE.exec(text) ?? [];
    const marks: string | undefined = ticks ?? tildes;
    lines.push({ text, number, isCode: open !== null || marks !== undefined });
    if (open === null) open = marks ? { marks, number } : null;
    else if (marks?.startsWith(open.marks) && text.trim() === marks) open = null;
  }
  return { lines, unclosed: open?.number ?? null };
}

/** Without comments that begin a line. One that never ends stays, as text. */
export function withoutComments(lines: Line[]): Line[] {
  const kept: Line[] = [];
  const lastEnd = lines.findLastIndex(({ text }) => text.includes("-->"));
  let isComment = false;
  for (const [place, line] of lines.entries()) {
    isComment ||= !line.isCode && place <= lastEnd && line.text.trimStart().startsWith("<!--");
    const rest: string | undefined = isComment ? line.text.split(/-->(.*)/s)[1] : undefined;
    if (!isComment) kept.push(line);
    else if (rest?.trim()) kept.push({ ...line, text: rest });
    isComment &&= rest === undefined;
  }
  return kept;
}

/** Outside code, spaces at a line's end and further blank lines mean nothing. */
export function proseOf(lines: Line[]): string {
  const isBlank = (line: Line | undefined): boolean => line?.isCode === false && line.text.trim() === "";
  return lines
    .filter((line, place) => !(isBlank(line) && isBlank(lines[place - 1])))
    .map(({ text, isCode }) => (isCode ? text : text.trimEnd()))
    .join("\n")
    .trim();
}

/** The lines from each heading to the next. Those before the first are left out. */
export function blocksOf(lines: Line[], heading: RegExp): { match: RegExpExecArray; head: Line; body: Line[] }[] {
  const blocks: ReturnType<typeof blocksOf> = [];
  for (const line of lines) {
    const match = line.isCode ? null : heading.exec(line.text.trimEnd());
    if (match) blocks.push({ match, head: line, body: [] });
    else blocks.at(-1)?.body.push(line);
  }
  return blocks;
}

const LABEL = /^\s*(?:[-*] +)?[*_]{0,2}([a-z][a-z ]{0,20})[*_]{0,2}:[*_]{0,2}(.*)$/is;

/** A line such as `Answer: …` or `**Answer:** …`, with its label in lower case. */
export function labelOf(line: Line): { label: string; rest: Line } | null {
  const [, label, text] = (!line.isCode && LABEL.exec(line.text)) || [];
  return label === undefined || text === undefined
    ? null
    : { label: label.trim().toLowerCase(), rest: { ...line, text } };
}
