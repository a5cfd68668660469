import picomatch from "picomatch";
import { messageOf } from "../../protocol/index.ts";
import type { Field } from "../authored/front-matter.ts";
import { Unreadable } from "../authored/text.ts";
import { listOf } from "../authored/values.ts";

const MAX_GLOBS = 100;
const MAX_GLOB_CHARACTERS = 500;
/** Each further wildcard multiplies the time that a path which nearly matches can take. */
const MAX_STARS_IN_A_NAME = 4;
const MAX_GLOBSTARS = 4;

export type Matcher = (path: string) => boolean;

function isTooIntricate(glob: string): boolean {
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return (
    glob.length > MAX_GLOB_CHARACTERS ||
    glob.split(",").some((choice) => count(choice, /\*\*/g) > MAX_GLOBSTARS) ||
    glob.split(/[,/]/).some((name) => count(name, /\*+/g) > MAX_STARS_IN_A_NAME)
  );
}

/** A glob that names a folder stands for all that is in it. */
function patternsOf(glob: string, bareNames: "root" | "anywhere"): string[] {
  const anchored = bareNames === "anywhere" && !/[/\\]./.test(glob) ? `**/${glob}` : glob;
  const pattern = anchored
    .replace(/\\(?=[\w*.])/g, "/")
    .replace(/^\.?\/|\/$/g, "")
    .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/,\s+/g, ","))
    // Parentheses with no choice in them are part of a name, as in `app/(shop)`.
    .replace(/(?<![\\?*+@!])\(([^()|]*)\)/g, "\\($1\\)");
  return /(^|\/)\*$/.test(pattern) ? [pattern] : [pattern, `${pattern}/**`];
}

/** Null when the field names no glob. `bareNames` is where a glob with no folder, such as `*.ts`, matches. */
export function matcherOf(field: Field | undefined, bareNames: "root" | "anywhere"): Matcher | null {
  const globs = listOf(field);
  if (!field || globs.length === 0) return null;
  if (globs.length > MAX_GLOBS) throw new Unreadable(field.line, `It has over ${MAX_GLOBS} globs. Use fewer.`);
  if (globs.some(isTooIntricate)) {
    throw new Unreadable(field.line, "A glob is too long or has too many wildcards. Write several simpler ones.");
  }
  const compile = (some: string[]): Matcher =>
    picomatch(
      some.flatMap((glob) => patternsOf(glob, bareNames)),
      { dot: true },
    );
  try {
    const wanted = globs.filter((glob) => !glob.startsWith("!"));
    const isWanted = compile(wanted.length > 0 ? wanted : ["**"]);
    const isExcepted = compile(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
    return (path) => isWanted(path) && !isExcepted(path);
  } catch (error) {
    throw new Unreadable(field.line, `A glob is not valid: ${messageOf(error)}. Correct or remove it.`);
  }
}
