/** Larger files are not searched for comments, so each of their hunks gets a trial. */
const MAX_BYTES = 256 * 1024;

const QUOTED = String.raw`\\.|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`;
const TEMPLATE = "`(?:\\\\[^]|[^`\\\\])*`?";
const TRIPLE = `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const DOCSTRING = String.raw`(?=r?["']{3})(?<=(?:^|:[ \t]*\r?\n)\s*)r?(?:${TRIPLE})`;

interface Syntax {
  paths: RegExp;
  /** Matches a comment in its first group, and else a literal, inside which nothing is a comment. */
  tokens: RegExp;
  /** White space that means nothing, beside that at a line's end. */
  slack: RegExp;
}

const SYNTAXES: Syntax[] = [
  {
    paths: /\.([cm]?[jt]sx?|go|rs|java|kt|swift|cs|c|h|cc|cpp|hpp|dart)$/,
    tokens: new RegExp(String.raw`((?<!:)//.*|/\*[^]*?(?:\*/|$))|${TRIPLE}|${QUOTED}|${TEMPLATE}`, "g"),
    slack: /^[ \t]+/,
  },
  { paths: /\.pyi?$/, tokens: new RegExp(`(#.*|${DOCSTRING})|${TRIPLE}|${QUOTED}`, "g"), slack: /^$/ },
  { paths: /\.(sh|bash|rb|ya?ml|toml)$/, tokens: new RegExp(String.raw`((?<!\S)#.*)|${QUOTED}`, "g"), slack: /^$/ },
];

/** Comments that a compiler or the system obeys. */
const DIRECTIVE = /^(#!|\/\/go:|\/\/\/ *<reference|\/[/*]+ *@(ts-|jsx))/;

function meaningOf(bytes: Buffer, { tokens, slack }: Syntax): string {
  return bytes
    .toString("latin1")
    .replace(tokens, (token, comment?: string) => (comment && !DIRECTIVE.test(comment) ? "" : JSON.stringify(token)))
    .split("\n")
    .map((line) => line.trimEnd().replace(slack, ""))
    .filter(Boolean)
    .join("\n");
}

/** Whether two versions of a file differ only in comments and white space. False for a language that is not known. */
export function differCosmetically(path: string, one: Buffer, other: Buffer): boolean {
  const syntax = SYNTAXES.find(({ paths }) => paths.test(path));
  if (!syntax || Math.max(one.length, other.length) > MAX_BYTES) return false;
  return meaningOf(one, syntax) === meaningOf(other, syntax);
}
