const RUST_TEST = /^(\s*)#\[(cfg\(test\)|(\w+::)?test\b)/;
const VITEST = /^(\s*)if \(import\.meta\.vitest\)/;

/**
 * Marks the lines of a file of code that are its own tests. An item ends at a `;` or `}` with its own indentation, as
 * every formatter leaves it. Doctests lie in comments, and so are cosmetic.
 */
export function inlineTestLines(path: string, lines: string[]): boolean[] {
  const opening = path.endsWith(".rs") ? RUST_TEST : /\.[cm]?[jt]sx?$/.test(path) ? VITEST : null;
  let indent: string | undefined;
  return lines.map((line) => {
    indent ??= opening?.exec(line)?.[1];
    if (indent === undefined) return false;
    const isOutermost = line.search(/\S/) === indent.length;
    if (isOutermost && /[;}]\s*(\/\/.*\s*)?$/.test(line)) indent = undefined;
    return true;
  });
}
