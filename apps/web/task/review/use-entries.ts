import { type Checkpoint, sameVersion } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { inTreeOrder } from "../tree/rows.ts";
import { hunksBetween } from "./comparison.ts";
import { type Entry, exactRenames, measureRename, type Pair, possibleRenames, withRenames } from "./entries.ts";
import { baseline } from "./marks.ts";
import { useTable } from "./stored-table.ts";

interface Sorted {
  entries: Entry[];
  pairs: Pair[];
}

/** Shared by the tree and by each file that is opened, since sorting thousands of files would be felt at every key. */
const sorted = new WeakMap<Checkpoint, Sorted>();

function sort(files: Checkpoint): Sorted {
  let known = sorted.get(files);
  if (!known) {
    const changes = inTreeOrder([...files.values()]);
    const entries = withRenames(changes, exactRenames(changes));
    known = { entries, pairs: possibleRenames(entries) };
    sorted.set(files, known);
  }
  return known;
}

/** The change in the tree's order. `listed` is all of it, or what is new since the person last looked. */
export function useEntries(taskId: string, files: Checkpoint): { all: Entry[]; listed: Entry[] } {
  const { entries, pairs } = sort(files);
  const { data: renames } = useQuery({
    queryKey: ["renames", taskId, pairs.map(({ gone, added }) => [gone.path, added.path, added.after?.blob])],
    queryFn: () =>
      Promise.all(
        pairs.map(async (pair) =>
          measureRename(pair, await hunksBetween(taskId, pair.gone.before?.blob, pair.added.after?.blob)),
        ),
      ),
    enabled: pairs.length > 0,
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
  });
  const since = useTable(baseline, taskId);
  return useMemo(() => {
    const all = renames ? withRenames(entries, renames) : entries;
    const isNew = ({ path, after }: Entry): boolean =>
      !since.has(path) || !sameVersion(since.get(path)?.version, after);
    return { all, listed: all.filter(isNew) };
  }, [entries, renames, since]);
}
