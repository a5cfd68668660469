import {
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  type SchemaOptions,
} from "yaml";
import type { z } from "zod";
import { MAX_DEPTH, messageOf, Problem, parseInput, shortened } from "../protocol/index.ts";

/** The library searches them all for each alias. */
const MOST_ANCHORS_AND_ALIASES = 5000;
const MOST_CHARACTERS = 512 * 1024;
const MOST_CAUSE_CHARACTERS = 1000;
/** The library makes an excerpt for every error or for none, and reads the whole line for each. */
const MOST_EXCERPTS = 100;
const MOST_COPIED_CHARACTERS = 1024 * 1024;
/** What a value counts beside its text, so that copies of empty ones are bounded too. */
const CHARACTERS_OF_A_VALUE = 16;
/** The size of an anchor's value for an alias inside it. */
const ENDLESS = Number.POSITIVE_INFINITY;
const TOO_DEEP = `It is nested over ${MAX_DEPTH} deep. Flatten it.`;

interface YamlOptions extends SchemaOptions {
  mostCharacters?: number;
  /** How much aliases may add. */
  mostCopied?: number;
}

/** Throws the cause. The library's own count misses aliases of empty values, which multiply as well as any. */
function checkNodes(root: unknown, lines: LineCounter, mostCopied: number): void {
  const sizes = new Map<string, number>();
  let [copied, marks] = [0, 0];

  // Unquoted, the pattern `*.db` is an alias, and the command `! grep x` is a tag and its opposite.
  function unquoted({ range }: Node, mark: string): never {
    throw new Error(`The value at line ${lines.linePos(range?.[0] ?? 0).line} starts with ${mark}. Put it in quotes.`);
  }

  function sizeOf(node: unknown, depth: number): number {
    if (isPair(node)) return sizeOf(node.key, depth) + sizeOf(node.value, depth);
    if (!isNode(node)) return 0;
    if (depth > MAX_DEPTH) throw new Error(TOO_DEEP);
    if ((isAlias(node) || node.anchor) && ++marks > MOST_ANCHORS_AND_ALIASES)
      throw new Error(`It has over ${MOST_ANCHORS_AND_ALIASES} anchors and aliases. Write the values out.`);
    if (isAlias(node)) {
      const size = sizes.get(node.source) ?? unquoted(node, "*");
      if (size === ENDLESS) throw new Error(`The value &${node.source} holds itself. Use fewer aliases.`);
      copied += size;
      if (copied <= mostCopied) return size;
      throw new Error(`It grows by over ${mostCopied} characters with its aliases written out. Use fewer aliases.`);
    }
    if (isScalar(node) && node.tag?.startsWith("!")) unquoted(node, "!");
    if (node.anchor) sizes.set(node.anchor, ENDLESS);
    const items: unknown[] = isCollection(node) ? node.items : [];
    const own = CHARACTERS_OF_A_VALUE + (isScalar(node) ? String(node.value).length : 0);
    const size = items.reduce((sum: number, item) => sum + sizeOf(item, depth + 1), own);
    if (node.anchor && sizes.get(node.anchor) === ENDLESS) sizes.set(node.anchor, size);
    return size;
  }

  sizeOf(root, 0);
}

function valueIn(text: string, { mostCopied = MOST_COPIED_CHARACTERS, ...options }: YamlOptions): unknown {
  const lineCounter = new LineCounter();
  // The parser takes a lone CR for text, so one comment would swallow the whole file. Its warnings would quote the
  // file on the server's standard error.
  const source = text.replace(/\r\n?/g, "\n");
  const document = parseDocument(source, { ...options, lineCounter, logLevel: "error", prettyErrors: false });
  const [error] = document.errors;
  if (error && document.errors.length + document.warnings.length > MOST_EXCERPTS)
    throw new Error(`${error.message} at line ${lineCounter.linePos(error.pos[0]).line}.`);
  if (error) throw parseDocument(source, options).errors[0];
  checkNodes(document.contents, lineCounter, mostCopied);
  return document.toJS({ maxAliasCount: -1 });
}

/** Parses YAML that a person wrote, or throws `invalid_input` that names the file and the line or field. */
export function parseYaml<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  file: string,
  { mostCharacters = MOST_CHARACTERS, ...options }: YamlOptions = {},
): z.output<Schema> {
  if (text.length > mostCharacters)
    throw new Problem("invalid_input", `${file} is over ${mostCharacters} characters. Shorten it.`);
  let value: unknown;
  try {
    value = valueIn(text, options);
  } catch (error) {
    const cause = shortened(messageOf(error).trim(), MOST_CAUSE_CHARACTERS);
    const isOverflow = cause.startsWith("Maximum call stack");
    throw new Problem("invalid_input", `${file} is not valid YAML. ${isOverflow ? TOO_DEEP : cause}`);
  }
  return parseInput(schema, value ?? {}, file);
}
