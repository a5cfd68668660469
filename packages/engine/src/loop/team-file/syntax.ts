import { parse, type Token, tokenize, type ValueNode } from "@humanwhocodes/momoa";
import { z } from "zod";
import { Unreadable } from "../../context/authored/text.ts";
import { quoted } from "../did-you-mean.ts";

const STRING = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/;
const COMMENT = /(?:\/\/|#)[^\n]*|\/\*.*?\*\/|(?<unclosed>\/\*.*)/;
const WORD = /(?<word>[A-Za-z_][\w-]*)(?<colon>\s*:)?/;
const PIECE = new RegExp(`${STRING.source}|(?<comment>${COMMENT.source})|${WORD.source}`, "gs");

const Stop = z.object({ line: z.number(), offset: z.number() });
const VALUE_ENDS: Token["type"][] = ["String", "Number", "Boolean", "Null", "RBrace", "RBracket"];

/** JSON5 with every line where it was. JSON5 itself has no `#` comments, and no bare key like `default-workflow`. */
function asJson5(text: string): string {
  return text.replace(PIECE, (piece: string, comment?: string, unclosed?: string, word?: string, colon?: string) => {
    if (comment && !unclosed) return comment.replace(/[^\n]/g, " ");
    return colon ? `"${word}"${colon}` : piece;
  });
}

function openBrackets(tokens: Token[]): Token[] {
  const open: Token[] = [];
  for (const token of tokens) {
    if (token.type === "LBrace" || token.type === "LBracket") open.push(token);
    if (token.type === "RBrace" || token.type === "RBracket") open.pop();
  }
  return open;
}

/** Null when the text ends inside a string. */
function tokensOf(text: string): Token[] | null {
  try {
    return tokenize(text, { mode: "json5" });
  } catch {
    return null;
  }
}

/** The parser names only the token at which it stopped. The slip is most often just before it. */
function slipAt(text: string, { line, offset }: z.infer<typeof Stop>): Unreadable {
  const tokens = tokensOf(text.slice(0, offset));
  if (!tokens) return new Unreadable(line, "A quote or a comment is never closed, or a string holds a line break.");
  const [before, last] = [tokens.at(-2), tokens.at(-1)];
  const open = openBrackets(tokens).at(-1);
  const rest = text.slice(offset);
  const closing = open?.type === "LBrace" ? "}" : "]";
  if (open && (rest.trim() === "" || (/^[}\]]/.test(rest) && rest[0] !== closing))) {
    return new Unreadable(
      line,
      `The bracket of line ${open.loc.start.line} is open. Did you mean to add a ${closing}?`,
    );
  }
  const found = /^[\w./-]+|^./su.exec(rest)?.[0] ?? "";
  if (/[“”‘’`]/.test(found)) return new Unreadable(line, `${found} is no quote here. Did you mean "?`);
  if (!last || !open) return new Unreadable(line, `${quoted(found)} is outside the outermost { }. Remove it.`);
  const lastText = text.slice(last.loc.start.offset, last.loc.end.offset).slice(0, 80);
  if (closing === "}" && before?.type !== "Colon" && (last.type === "String" || last.type === "Identifier")) {
    return new Unreadable(last.loc.end.line, `A colon is missing. Did you mean to put one after ${lastText}?`);
  }
  if (VALUE_ENDS.includes(last.type) && /^[\w"'{[]/.test(rest)) {
    const next = line === last.loc.end.line ? "" : ` before line ${line}`;
    return new Unreadable(last.loc.end.line, `A comma is missing${next}. Did you mean to put one after ${lastText}?`);
  }
  if (/^[A-Za-z]/.test(found)) return new Unreadable(line, `Text needs quotes. Did you mean ${quoted(found)}?`);
  return new Unreadable(line, `${quoted(found)} can't follow ${lastText} here. Remove it, or add what is missing.`);
}

/** Throws `Unreadable`. */
export function parseSyntax(typed: string): ValueNode {
  const text = asJson5(typed.replace(/\r\n?/g, "\n"));
  if (text.trim() === "") throw new Unreadable(1, "It is empty. Remove it, and run `proofloop loop --init`.");
  try {
    return parse(text, { mode: "json5" }).body;
  } catch (error) {
    const stop = Stop.safeParse(error);
    if (!stop.success) throw new Unreadable(null, "It is nested too deeply. Remove the extra brackets.");
    // At the end of the text, the parser points at the last token that it read.
    const tokens = tokensOf(text) ?? [];
    const isCutOff = tokens.at(-1)?.loc.start.offset === stop.data.offset && openBrackets(tokens).length > 0;
    throw slipAt(text, isCutOff ? { ...stop.data, offset: text.length } : stop.data);
  }
}
