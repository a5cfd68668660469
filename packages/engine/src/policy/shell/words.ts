import type { Node } from "web-tree-sitter";

export interface Word {
  /** Without its quotes. Where it depends on a variable or a command, this is a best guess. */
  text: string;
  /** The word with all but its wildcards escaped. Null when its value is known only at run time. */
  glob: string | null;
}

/** Guesses the value of a variable or a substitution. */
export type Expand = (node: Node) => string;

export const UNKNOWN_WORD: Word = { text: "", glob: null };

const ESCAPED_LETTERS: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

export function literal(text: string): Word {
  return { text, glob: text.includes("\n") ? null : text.replace(/[^\w./-]/gu, "\\$&") };
}

/** The words that one argument becomes: the shell splits an expansion that has no quotes around it. */
export function wordsOf(node: Node, expand: Expand): Word[] {
  const word = wordOf(node, expand);
  if (!["simple_expansion", "expansion", "command_substitution"].includes(node.type)) return [word];
  return word.text
    .trim()
    .split(/\s+/)
    .map((text) => ({ text, glob: null }));
}

export function wordOf(node: Node, expand: Expand): Word {
  switch (node.type) {
    case "word":
      return unquoted(node.text);
    case "raw_string":
      return literal(node.text.slice(1, -1));
    case "ansi_c_string":
      return literal(decodeEscapes(node.text.slice(2, -1)));
    case "string":
      return doubleQuoted(node, expand);
    case "concatenation":
    case "translated_string":
      return join(node.namedChildren.map((child) => wordOf(child, expand)));
    default:
      return node.childCount === 0 ? literal(node.text) : { text: expand(node), glob: null };
  }
}

/** The escapes that `$'…'`, `printf` and `echo -e` know. */
export function decodeEscapes(text: string): string {
  return text.replace(/\\(?:x([\da-f]{1,2})|([0-7]{1,3})|(.))/gis, (_, hex?: string, octal?: string, other = "") => {
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
    return ESCAPED_LETTERS[other] ?? other;
  });
}

function unquoted(source: string): Word {
  if (/^[\w./-]*$/.test(source)) return { text: source, glob: source };
  const characters = source.match(/\\?./gsu) ?? [];
  const word = join(characters.map((text) => (/^[*?[\]{},]$/.test(text) ? { text, glob: text } : escaped(text))));
  return source.startsWith("~") ? { ...word, glob: null } : word;
}

function escaped(character: string): Word {
  return literal(character.replace(/^\\/, ""));
}

/** Read from the source, because the grammar leaves line breaks out of a string's children. */
function doubleQuoted(node: Node, expand: Expand): Word {
  const source = node.text;
  const between = (from: number, to: number): Word =>
    literal(source.slice(from, to).replace(/\\(?:([$`"\\])|\n)/g, "$1"));
  const parts: Word[] = [];
  let read = source.indexOf('"') + 1;
  for (const child of node.namedChildren) {
    if (child.type === "string_content") continue;
    // The grammar counts the blanks before an expansion as part of it.
    const start = child.endIndex - child.text.trimStart().length;
    parts.push(between(read, start - node.startIndex), { text: expand(child), glob: null });
    read = child.endIndex - node.startIndex;
  }
  return join([...parts, between(read, source.endsWith('"') ? -1 : source.length)]);
}

function join(parts: Word[]): Word {
  const isKnown = parts.every(({ glob }) => glob !== null);
  return {
    text: parts.map(({ text }) => text).join(""),
    glob: isKnown ? parts.map(({ glob }) => glob).join("") : null,
  };
}
