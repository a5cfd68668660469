import type { FileChange, Hunk } from "@proofloop/engine/protocol";
import { baseName } from "../../client/format.ts";
import { groupBy } from "../../client/group-by.ts";

/** One thing to review. A rename has the old path in `from`, and that path's version in `before`. */
export type Entry = FileChange & { from?: string };

/** As in git: the share of their lines that two files must have in common. */
const MIN_LIKENESS = 0.5;
const MAX_COMPARED_PAIRS = 60;
const MAX_COMPARED_BYTES = 200_000;
const GUESSES_PER_FILE = 3;

export interface Pair {
  gone: FileChange;
  added: FileChange;
}

interface Rename {
  from: string;
  to: string;
  additions: number;
  deletions: number;
  likeness: number;
}

const hasSameName = ({ gone, added }: Pair): boolean => baseName(gone.path) === baseName(added.path);

export function exactRenames(changes: FileChange[]): Rename[] {
  // All empty files are the same blob, which says nothing of where one came from.
  const arrivals = groupBy(
    changes.filter(({ before, size }) => !before && size > 0),
    ({ after }) => after?.blob,
  );
  return changes.flatMap((gone) => {
    const twins = gone.after ? [] : (arrivals.get(gone.before?.blob) ?? []);
    const namesake = twins.findIndex((added) => hasSameName({ gone, added }));
    const moved = twins.splice(Math.max(0, namesake), 1);
    return moved.map(({ path }) => ({ from: gone.path, to: path, additions: 0, deletions: 0, likeness: 1 }));
  });
}

/** The pairs of a deleted and an added text whose names and lengths make them worth comparing, likeliest first. */
export function possibleRenames(entries: Entry[]): Pair[] {
  const texts = entries.filter(({ binary, size }) => !binary && size <= MAX_COMPARED_BYTES);
  const arrivals = texts.filter(({ before }) => !before);
  const departures = texts.filter(({ after }) => !after).slice(0, MAX_COMPARED_PAIRS);
  const guesses = departures.flatMap((gone) =>
    arrivals
      .flatMap((added) => {
        const atBest = (2 * Math.min(gone.deletions, added.additions)) / (gone.deletions + added.additions);
        return atBest >= MIN_LIKENESS ? { gone, added, promise: atBest + Number(hasSameName({ gone, added })) } : [];
      })
      .sort((a, b) => b.promise - a.promise)
      .slice(0, GUESSES_PER_FILE),
  );
  return guesses.sort((a, b) => b.promise - a.promise).slice(0, MAX_COMPARED_PAIRS);
}

export function measureRename({ gone, added }: Pair, hunks: Hunk[]): Rename {
  const additions = hunks.reduce((sum, { newLines }) => sum + newLines, 0);
  const deletions = hunks.reduce((sum, { oldLines }) => sum + oldLines, 0);
  const likeness = hunks.length === 0 ? 0 : 1 - (additions + deletions) / (gone.deletions + added.additions);
  return { from: gone.path, to: added.path, additions, deletions, likeness };
}

/** Joins the two halves of each rename. Where a file could be half of several, the closest likeness wins. */
export function withRenames(entries: Entry[], renames: Rename[]): Entry[] {
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  for (const { from, to, additions, deletions, likeness } of renames.toSorted((a, b) => b.likeness - a.likeness)) {
    const [gone, added] = [byPath.get(from), byPath.get(to)];
    if (likeness < MIN_LIKENESS || !gone || gone.after || !added || added.before) continue;
    byPath.delete(from);
    byPath.set(to, { ...added, from, before: gone.before, additions, deletions });
  }
  return [...byPath.values()];
}
