// Commands get no terminal and nothing that forces colour, since either changes what a project's tests see. So most
// print none, and the page colours the lines that test runners, compilers and git are known by.

const RULES: [colour: number, line: RegExp][] = [
  [
    31,
    /^\s*(not ok\b|[✖✗✘×●] |(--- )?FAIL(ED)?\b|E {3}|(error|fatal|panic)(\[\w+\])?:|npm (ERR!|error)|\w*Error\b[:[ ])/,
  ],
  [31, /^(# |ℹ )fail [1-9]|^(=+|\s*Tests?\b|test result:).*\b[1-9]\d* failed|^\s*[1-9]\d* failing|^\S+:? (- )?error\b/],
  [33, /^\s*(warning(\[\w+\])?:|npm (WARN|warn)\b|WARN(ING)?\b)|^\S+: warning\b/],
  [32, /^\s*(ok\s|[✔✓√] |(--- )?PASS(ED)?\b|OK$)/],
  [32, /^(# |ℹ )pass [1-9]|^(=+|\s*Tests?\b|test result:).*\b[1-9]\d* passed|^\s*[1-9]\d* passing/],
  [36, /^@@ .* @@/],
];
/** Outside a diff these would be the items of a list. */
const DIFF_RULES: typeof RULES = [
  [32, /^\+/],
  [31, /^-/],
];
const JUDGED_CHARACTERS = 200;

const RESETS = /^\[(0*|39)m/;

/** A line with colours of its own is left as it is, and so are those after it until they are reset. */
export function highlight(text: string, { startsLine }: { startsLine: boolean }): string {
  let isColoured = false;
  const rules = /^@@ -\d/m.test(text) ? [...DIFF_RULES, ...RULES] : RULES;
  const lines = text.split("\n").map((line, place) => {
    const lastEscape = line.lastIndexOf("\x1b");
    if (lastEscape >= 0) isColoured = !RESETS.test(line.slice(lastEscape + 1));
    if (lastEscape >= 0 || isColoured) return line;
    const start = line.slice(0, JUDGED_CHARACTERS);
    const colour = (place > 0 || startsLine) && rules.find(([, pattern]) => pattern.test(start))?.[0];
    return colour ? `\x1b[${colour}m${line}\x1b[39m` : line;
  });
  return lines.join("\n");
}
