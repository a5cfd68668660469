import { CST, Lexer, type SchemaOptions, stringify } from "yaml";
import type { z } from "zod";
import { isProblem, MAX_SAVED_CHARACTERS, messageOf, Problem } from "../protocol/index.ts";
import { parseYaml } from "../support/yaml-file.ts";
import type { SavedText } from "./shelf.ts";

/** Every value stays as it is typed. YAML's usual types would turn the version 1.10 into 1.1. */
const AS_TYPED: SchemaOptions = { schema: "failsafe", customTags: ["null"], merge: true };

/** The parser takes time by the square of each of these. */
const MOST = { alias: 100, "map-value-ind": 10_000 };

function requireModest({ label, text }: SavedText): void {
  const refuse = (cause: string): never => {
    throw new Problem("invalid_input", `${label} ${cause}`);
  };
  if (text.length > MAX_SAVED_CHARACTERS) refuse(`is over ${MAX_SAVED_CHARACTERS} characters. Shorten it.`);
  if (text.trim() === "") refuse("is empty. Fill it in, or remove it.");
  if (text.includes("\0")) refuse("is not UTF-8 text. Save it as UTF-8.");
  const types = [...new Lexer().lex(text)].map(CST.tokenType);
  const isOver = (type: keyof typeof MOST): boolean => types.filter((each) => each === type).length > MOST[type];
  if (isOver("alias")) refuse(`has over ${MOST.alias} aliases. Write the values out.`);
  if (isOver("map-value-ind")) refuse(`has over ${MOST["map-value-ind"]} keys. Shorten it.`);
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

/** Throws `invalid_input` that names the file, and the line or the field. */
export function readDocument<Value>(schema: z.ZodType<Value>, saved: SavedText): Value {
  requireModest(saved);
  try {
    return parseYaml(schema, saved.text, saved.label, AS_TYPED);
  } catch (error) {
    if (isProblem(error)) throw new Problem(error.code, error.message + hintsFor(saved.text));
    // Aliases that multiply, and a merge key with no map, are found only when the value is built.
    throw new Problem("invalid_input", `${saved.label} is not valid YAML. ${messageOf(error)}`);
  }
}

export function writeDocument(value: object): string {
  return stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });
}
