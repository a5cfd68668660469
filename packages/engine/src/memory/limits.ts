/** On one repository, by kind. `deleted` counts the tasks' notes that are known to be unwanted. */
export const MOST_NOTES = { own: 50, fact: 30, change: 10, deleted: 200 };
export const MOST_OWN_NOTES_OF_USER = 2000;

const TEXT_CHARACTERS = 300;
const MOST_PATHS = 8;
const PATH_CHARACTERS = 120;

/** One line of a bounded length. */
export function clip(text: string, characters = TEXT_CHARACTERS): string {
  const line = text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();
  return line.length <= characters ? line : `${line.slice(0, characters - 1).replace(/[ \p{Cs}]+$/u, "")}…`;
}

/** The paths of the largest changes. */
export function mainPaths(changes: Iterable<{ path: string; additions: number; deletions: number }>): string[] {
  return [...changes]
    .sort((a, b) => b.additions + b.deletions - a.additions - a.deletions)
    .slice(0, MOST_PATHS)
    .map(({ path }) => clip(path, PATH_CHARACTERS));
}
