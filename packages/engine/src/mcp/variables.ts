import { Problem } from "../protocol/index.ts";
import { quoted } from "../support/shell-quote.ts";

const REFERENCE = /(\$\{(?:env:)?[A-Za-z_]\w*(?::-[^}]*)?\})/;
const PARTS = /^\$\{(?:env:)?(\w+)(?::-([^}]*))?\}$/;
/** The sandbox's own, which only its shell knows. Other clients have two more names for the project's folder. */
const OF_THE_SANDBOX = new Map([
  ["HOME", "HOME"],
  ["PATH", "PATH"],
  ["PWD", "PWD"],
  ["CLAUDE_PROJECT_DIR", "PWD"],
  ["workspaceFolder", "PWD"],
]);

export interface Variables {
  get(name: string): string | undefined;
  /** Tells a person where variables come from. */
  advice: string;
}

function piecesOf(text: string): (string | { name: string; fallback: string | undefined })[] {
  return text.split(REFERENCE).map((piece, place) => {
    const [, name, fallback] = (place % 2 === 1 && PARTS.exec(piece)) || [];
    return name ? { name, fallback } : piece;
  });
}

function filled(piece: ReturnType<typeof piecesOf>[number], { get, advice }: Variables): string {
  if (typeof piece === "string") return piece;
  const value = get(piece.name);
  const chosen = value || (piece.fallback ?? value);
  if (chosen === undefined) throw new Problem("invalid_input", `It needs the variable ${piece.name}. ${advice}`);
  return chosen;
}

/** Fills in `${NAME}` and `${NAME:-default}`. Throws `invalid_input` for a variable that has no value. */
export function expand(text: string, variables: Variables): string {
  return piecesOf(text)
    .map((piece) => filled(piece, variables))
    .join("");
}

function quotedIfNeeded(text: string): string {
  return /^[\w@%+:,./-]*$/.test(text) ? text : quoted(text);
}

/** Like `expand`, as one word for bash. After a `cd`, the project's folder is the one that was left. */
export function shellWord(text: string, variables: Variables, { isAfterCd }: { isAfterCd: boolean }): string {
  const pieces = piecesOf(text).map((piece) => {
    const own = typeof piece !== "string" && OF_THE_SANDBOX.get(piece.name);
    if (!own) return quotedIfNeeded(filled(piece, variables));
    return isAfterCd && own === "PWD" ? '"$OLDPWD"' : `"$${own}"`;
  });
  return pieces.join("") || "''";
}
