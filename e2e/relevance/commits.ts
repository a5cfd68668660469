import { git } from "@proofloop/engine/testing/folders.ts";

const MOST_CHANGED_FILES = 10;
const MOST_COMMITS_SEARCHED = 5000;
const SAYS_FIX = /\b(fix(e[sd])?|bug)\b/i;
const IS_CHORE =
  /\b(typos?|spelling|docs?|javadoc|comments?|lint|linting|clippy|mypy|typing|chore|ci|tests?|revert)\b/i;
/** `Signed-off-by: …` and the like, which name people. */
const TRAILER = /^[\w-]+-by:.*$/gim;

// The benchmark's own idea of a source file, so that a change to the ranking can't move what it is measured by.
const CODE = /\.([cm]?[jt]sx?|vue|py|rb|php|go|rs|java|kt|scala|swift|cs|c|h|cc|cpp|hpp)$/;
const TEST =
  /(^|\/)(_*tests?_*|spec|testdata|fixtures?|examples?|docs?|playground)\/|[._-](test|spec)\.\w+$|(^|\/)test_/;

export interface Fix {
  parent: string;
  message: string;
  /** The files of the parent commit that the fix changed or removed. */
  changed: string[];
  sources: string[];
}

/** The newest commits that fit the rule in docs/relevance.md. */
export function findFixes(repo: string, count: number): Fix[] {
  const fixes: Fix[] = [];
  const log = git(repo, "log", "-z", "--no-merges", `-${MOST_COMMITS_SEARCHED}`, "--format=%H %P%n%B");
  for (const entry of log.split("\0")) {
    const [ids = "", subject = "", ...body] = entry.split("\n");
    const [id = "", parent] = ids.split(" ");
    if (!parent || !SAYS_FIX.test(subject) || IS_CHORE.test(subject)) continue;
    const listed = git(repo, "diff-tree", "-r", "-z", "--name-status", "--no-renames", parent, id);
    const files = [...listed.matchAll(/(\w)\0([^\0]+)\0/g)];
    const changed = files.flatMap(([, status, path = ""]) => (status === "A" ? [] : path));
    const sources = changed.filter((path) => CODE.test(path) && !TEST.test(path));
    if (sources.length === 0 || files.length > MOST_CHANGED_FILES) continue;
    fixes.push({ parent, message: [subject, ...body].join("\n").replace(TRAILER, "").trim(), changed, sources });
    if (fixes.length === count) break;
  }
  return fixes;
}
