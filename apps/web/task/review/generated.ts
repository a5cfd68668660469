import type { FileChange } from "@proofloop/engine/protocol";
import { baseName, count } from "../../client/format.ts";

const LOCK_FILE = /(\.lock|\.lockfile|[-.]lock\.(json|ya?ml|hcl)|^npm-shrinkwrap\.json|^go\.sum|^Package\.resolved)$/;
const BUILT_FILE = /\.(min\.(js|mjs|css)|(js|mjs|css)\.map)$/;
/** Only in a comment: code that merely speaks of generating is no generated code. */
const GENERATED_HEADER =
  /^\s*(\/\/|\/?\*|#|--|;|<!--).*(@generated|\bgenerated\b.*\bdo not (edit|modify)|\b(auto-?|automatically )generated (by|from|file)\b)/im;
const HEADER_LINES = 5;
const HEADER_LINE_LENGTH = 300;
const MINIFIED_LINE_LENGTH = 1000;
const LARGE_CHANGE_LINES = 3000;

/** Why a diff waits behind "Show anyway", or null for one that is shown at once. */
export function whyCollapsed({ path, additions, deletions }: FileChange, before: string, after: string): string | null {
  if (LOCK_FILE.test(baseName(path))) return "Lock file";
  const text = after || before;
  if (BUILT_FILE.test(path) || text.length > MINIFIED_LINE_LENGTH * text.split("\n").length) return "Minified file";
  // A header that this very change puts on a hand-written file must not hide the change.
  const header = (before || after).split("\n", HEADER_LINES).map((line) => line.slice(0, HEADER_LINE_LENGTH));
  if (header.some((line) => GENERATED_HEADER.test(line))) return "Generated file";
  const lines = additions + deletions;
  return lines > LARGE_CHANGE_LINES ? `Large change of ${count(lines, "line")}` : null;
}
