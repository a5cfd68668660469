import ignore from "ignore";

export const BAD_PATTERN = "is no gitignore pattern. Close each [, and write a range upwards, as in [a-z]";

/** The library takes any pattern, and throws only once a path is tried against a bad one. */
export function isSoundPattern(pattern: string): boolean {
  try {
    ignore().add(pattern).test("a");
    return true;
  } catch {
    return false;
  }
}
