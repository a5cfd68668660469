import { Unreadable } from "./text.ts";

/** One top-level field as it was typed. `lines` begins with what follows the colon. */
export interface Field {
  key: string;
  line: number;
  lines: string[];
}

export interface Authored {
  /** Null when the file has no front matter. By key in lower case, without `-` and `_`. */
  fields: ReadonlyMap<string, Field> | null;
  /** All that follows the front matter, unchanged. */
  body: string;
}

const FENCE = /^-{3,}\s*$/;
const KEY = /^["']?([A-Za-z][\w-]*)["']?\s*:(.*)$/s;

export function isRemark(line: string): boolean {
  return /^\s*(#|$)/.test(line);
}

function fieldsOf(lines: string[], firstLine: number): Map<string, Field> {
  const fields = new Map<string, Field>();
  const indent = lines.find((line) => !isRemark(line))?.search(/\S/) ?? 0;
  let open: Field | null = null;
  for (const [index, typed] of lines.entries()) {
    const line = typed.slice(Math.min(indent, Math.max(0, typed.search(/\S/))));
    const [, key, value = ""] = KEY.exec(line) ?? [];
    if (key) {
      open = { key, line: firstLine + index, lines: [value] };
      const name = key.toLowerCase().replace(/[-_]/g, "");
      if (!fields.has(name)) fields.set(name, open);
    } else if (open) open.lines.push(line);
    else if (!isRemark(line)) throw new Unreadable(firstLine + index, "Write this line as key: value, or remove it.");
  }
  return fields;
}

/**
 * Much published front matter is not YAML, and other tools load it all the same. So it is only cut into fields here,
 * and a field that nobody asks for can't be wrong.
 */
export function splitFrontMatter(text: string): Authored {
  const whole = text.split(/(?<=\n|\r(?!\n))/);
  // Text copied from a web page has no-break spaces.
  const lines = whole.map((line) => line.replaceAll("\u00A0", " ").trimEnd());
  const start = lines.findIndex((line) => line !== "" && !/^<!--.*-->$/.test(line));
  if (!FENCE.test(lines[start]?.trimStart() ?? "")) return { fields: null, body: text };
  const indent = lines[start]?.search(/\S/);
  const end = lines.findIndex((line, index) => index > start && FENCE.test(line.slice(indent)));
  if (end < 0)
    throw new Unreadable(start + 1, "The front matter that begins here never ends. Close it with a --- line.");
  const between = lines.slice(start + 1, end);
  // Two horizontal rules with prose between them.
  if (!between.every(isRemark) && !between.some((line) => KEY.test(line.trimStart())))
    return { fields: null, body: text };
  return { fields: fieldsOf(between, start + 2), body: whole.slice(end + 1).join("") };
}

/** The fields that are indented below another. */
export function innerFields({ line, lines }: Field): ReadonlyMap<string, Field> {
  const first = lines.findIndex((each, index) => index > 0 && KEY.test(each.trimStart()));
  return first < 0 ? new Map() : fieldsOf(lines.slice(first), line + first);
}
