import { CST, isScalar, Lexer, type ParseOptions, type SchemaOptions, stringify } from "yaml";
import type { z } from "zod";
import { isProblem, MAX_SAVED_CHARACTERS, Problem, startOf } from "../protocol/index.ts";
import { parseYaml } from "../support/yaml-file.ts";
import type { SavedText } from "./shelf.ts";

/** A request may hold such text, and the server does nothing else while it is parsed. */
const MOST_ALIASES = 100;
const MOST_MARKS = 20_000;
const MOST_KEY_COMPARISONS = 200_000;
const MOST_MESSAGE_CHARACTERS = 2000;
const MARKS = ["map-value-ind", "explicit-key-ind", "seq-item-ind", "comma", "flow-seq-start", "flow-map-start"];

function parserOptions(): SchemaOptions & ParseOptions {
  let comparisons = 0;
  return {
    // Every value stays as it is typed. YAML's usual types would turn the version 1.10 into 1.1.
    schema: "failsafe",
    customTags: ["null"],
    merge: true,
    // The parser compares each key of a map with every other.
    uniqueKeys(one, other) {
      if (++comparisons > MOST_KEY_COMPARISONS) throw new Error("A map has far too many keys");
      return isScalar(one) && isScalar(other) && one.value === other.value;
    },
  };
}

function requireModest({ label, text }: SavedText): void {
  const refuse = (cause: string): never => {
    throw new Problem("invalid_input", `${label} ${cause}`);
  };
  if (text.length > MAX_SAVED_CHARACTERS) refuse(`is over ${MAX_SAVED_CHARACTERS} characters. Shorten it.`);
  if (text.trim() === "") refuse("is empty. Fill it in, or remove it.");
  if (text.includes("\0")) refuse("is not UTF-8 text. Save it as UTF-8.");
  const types = [...new Lexer().lex(text)].map(CST.tokenType);
  const count = (wanted: string[]): number => types.filter((type) => type && wanted.includes(type)).length;
  if (count(["alias"]) > MOST_ALIASES) refuse(`has over ${MOST_ALIASES} aliases. Write the values out.`);
  if (count(MARKS) > MOST_MARKS) refuse(`has over ${MOST_MARKS} keys and entries. Shorten it.`);
}

/** Slips to which the parser's own words would not point, each by the line that shows it. */
const SLIPS: [line: RegExp, hint: string][] = [
  [/^```/, "is a Markdown fence. Remove it"],
  [/^[\s-]*(\w+:)?\u00A0/, "has a no-break space. Type a plain one"],
  [/^[\s-]*(capabilities: *(\[(.*,)? *)?)?\* *([\],]|$)/, "has a bare *. Put it in quotes"],
  [/^[\s-]*condition: *!/, "has a condition that starts with !. Put it in quotes"],
];

function hintsFor(text: string): string {
  const starts = text.split(/\r\n?|\n/).map((line) => line.slice(0, 200));
  return SLIPS.map(([slip, hint]) => {
    const line = starts.findIndex((start) => slip.test(start)) + 1;
    return line > 0 ? `\nLine ${line} ${hint}.` : "";
  }).join("");
}

function parse<Value>(schema: z.ZodType<Value>, { text, label }: SavedText): Value {
  try {
    return parseYaml(schema, text, label, parserOptions());
  } catch (error) {
    if (!isProblem(error)) throw error;
    throw new Problem("invalid_input", startOf(error.message, MOST_MESSAGE_CHARACTERS) + hintsFor(text));
  }
}

/** Throws `invalid_input` that names the file, and the line or the field. */
export function readDocument<Value>(schema: z.ZodType<Value>, saved: SavedText): Value {
  requireModest(saved);
  return parse(schema, saved);
}

export function writeDocument(value: object): string {
  return stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });
}
