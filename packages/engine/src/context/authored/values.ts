import { parseDocument } from "yaml";
import { z } from "zod";
import { type Field, isRemark } from "./front-matter.ts";
import { Unreadable } from "./text.ts";

const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "[": "]", "{": "}" };
const BLOCK_MARK = /^[|>][+-]?\d?(\s|$)/;
const NULL = /^(null|~)$/i;
/** Faulty YAML is slow to parse, so a longer value is taken as it was typed. */
const MOST_PARSED_CHARACTERS = 16 * 1024;
const Flag = z.stringbool();

function squeezed(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** A `#` with no space after it is text, as in "issue #12", though YAML would cut the value there. */
function typedLines({ lines }: Field): string[] {
  return lines.filter((line) => !isRemark(line)).map((line) => line.replace(/\s#(\s.*)?$/, "").trim());
}

function refuseUnclosed({ key, line }: Field, value: string): void {
  const closer = CLOSERS[value.charAt(0)];
  if (!closer || value.includes(closer, 1)) return;
  throw new Unreadable(line, `The ${value.charAt(0)} that begins the ${key} is never closed. Add the ${closer}.`);
}

function unquoted(value: string): string {
  return /^(["']).*\1$|^“.*”$/s.test(value) ? value.slice(1, -1) : value;
}

/** Text on one line: what YAML makes of a quoted or block value, and else what was typed. */
export function proseOf(field: Field | undefined): string {
  if (!field) return "";
  const typed = typedLines(field).join(" ");
  const source = `value: ${field.lines.join("\n")}`;
  if (/^["'|>]/.test(typed) && source.length <= MOST_PARSED_CHARACTERS) {
    const document = parseDocument(source, { schema: "failsafe", prettyErrors: false });
    const parsed = z.string().safeParse(document.get("value"));
    if (document.errors.length === 0 && parsed.success) return squeezed(parsed.data);
  }
  refuseUnclosed(field, typed);
  return NULL.test(typed) ? "" : squeezed(unquoted(typed.replace(BLOCK_MARK, "")));
}

/** Like prose, except that a line which has lost its key is not taken for more of the value. */
export function wordOf(field: Field | undefined): string {
  if (!field) return "";
  const stray = field.lines.findIndex((line, index) => index > 0 && /^\S/.test(line) && !isRemark(line));
  if (stray > 0) throw new Unreadable(field.line + stray, "Write this line as key: value, or remove it.");
  return proseOf(field).replace(/ #.*/, "");
}

export function flagOf(field: Field | undefined): boolean {
  const word = wordOf(field);
  if (!field || word === "") return false;
  const parsed = Flag.safeParse(word);
  if (!parsed.success) throw new Unreadable(field.line, `${field.key} must be true or false.`);
  return parsed.data;
}

/** A list in either of YAML's forms or with commas, quoted or not. A comma in braces belongs to its glob. */
export function listOf(field: Field | undefined): string[] {
  if (!field) return [];
  const typed = typedLines(field)
    .map((line) => line.replace(/^-(\s+|$)/, ""))
    .join("\n")
    .replace(BLOCK_MARK, "");
  refuseUnclosed(field, typed);
  const entries = [""];
  let depth = 0;
  for (const character of typed.replace(/^\[(.*)\]$/s, "$1")) {
    if (character === "{" || character === "}") depth += character === "{" ? 1 : -1;
    if (depth <= 0 && /[,\n]/.test(character)) entries.push("");
    else entries[entries.length - 1] += character;
  }
  if (depth > 0) throw new Unreadable(field.line, `A { in ${field.key} is never closed. Add the }.`);
  return entries
    .map((entry) => entry.trim().replace(/^["'`“‘]|["'`”’]$/g, ""))
    .filter((entry) => entry !== "" && !NULL.test(entry));
}
