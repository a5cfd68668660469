import { Problem } from "./problem.ts";

/** Schemas, redaction and `JSON.stringify` all recurse, and a few thousand levels overflow the stack. */
export const MAX_DEPTH = 100;
/** For a tool's arguments. It is less, because a loop's state and a hook's answer hold them further down. */
export const MAX_VALUE_DEPTH = 64;
/** A schema makes a report of every wrong entry, at hundreds of times the entry's size. */
const MAX_ENTRIES = 100_000;
/** For a batch, a skill or a loop's state. */
export const MAX_BULK_ENTRIES = 500_000;

/** Looks at the text alone, so that what is refused is never built. */
export function requireModestJson(text: string, subject: string, maxEntries = MAX_ENTRIES): void {
  let [depth, entries, isInString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{") [depth, entries] = [depth + 1, entries + 1];
    else if (character === ",") entries++;
    if (depth > MAX_DEPTH)
      throw new Problem("invalid_input", `${subject} is nested over ${MAX_DEPTH} deep. Flatten it.`);
    if (entries > maxEntries)
      throw new Problem("too_large", `${subject} has over ${maxEntries} fields and entries. Use fewer.`);
  }
}

export function isTooDeep(value: unknown, levels = MAX_VALUE_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}
