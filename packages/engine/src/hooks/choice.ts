import ignore from "ignore";
import picomatch from "picomatch";
import type { HookTerms } from "../protocol/index.ts";
import type { HookData } from "./hook.ts";

export function pathsIn(data: HookData, field: "paths" | "deleted" = "paths"): string[] {
  const paths = data[field];
  return Array.isArray(paths) ? paths.map(String) : [];
}

/** The last pattern that fits decides. In one gitignore list, `!vendor/` would not except the files in that folder. */
function matcherOf(patterns: string[]): (path: string) => boolean {
  const rules = patterns.map((pattern) => ({
    isWanted: !pattern.startsWith("!"),
    rule: ignore({ allowRelativePaths: true }).add(pattern.replace(/^!/, "").replace(/^\.\//, "/")),
  }));
  const otherwise = rules.every(({ isWanted }) => !isWanted);
  return (path) => rules.findLast(({ rule }) => rule.ignores(path))?.isWanted ?? otherwise;
}

/** The data as this hook is to see it. Null when its `tools` or `paths` leave it out. */
export function dataFor({ tools, paths }: HookTerms, data: HookData): HookData | null {
  if (tools && !(typeof data.tool === "string" && picomatch.isMatch(data.tool, tools))) return null;
  if (!paths) return data;
  const matches = matcherOf(paths);
  const kept = pathsIn(data).filter(matches);
  // A formatter that is given no file would format them all, or wait for its input.
  return kept.length > 0 ? { ...data, paths: kept, deleted: pathsIn(data, "deleted").filter(matches) } : null;
}
