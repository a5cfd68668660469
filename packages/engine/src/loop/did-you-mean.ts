import { shortened } from "../protocol/index.ts";
import { nearestNames } from "../tools/nearest.ts";

const SHOWN_CHARACTERS = 80;
const SHOWN_NAMES = 20;

/** A person's own words, short and on one line. */
export function quoted(text: string): string {
  return JSON.stringify(shortened(text, SHOWN_CHARACTERS));
}

/** The nearest of the names as a question, or else all of them. */
export function didYouMean(typed: string, names: readonly string[]): string {
  const [nearest] = nearestNames(typed, [...names]);
  if (nearest !== undefined) return `Did you mean ${quoted(nearest)}?`;
  const shown = names.slice(0, SHOWN_NAMES).map((name) => shortened(name, SHOWN_CHARACTERS));
  return names.length > 0 ? `Use one of: ${shown.join(", ")}.` : "Remove it.";
}
