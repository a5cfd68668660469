import type { Checkpoint, FileChange, HunkTrial, Review } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { queryClient } from "../../client/api.ts";
import { useWorkbench } from "../workbench-context.ts";
import { comparisonQuery } from "./comparison.ts";
import { dropFile, dropHunk } from "./drops.ts";
import type { Entry } from "./entries.ts";
import { arrival, type FileReview, type HunkDrop } from "./file-review.ts";
import { baseline, isViewed, looks, setViewed } from "./marks.ts";
import { useTable } from "./stored-table.ts";
import { useEntries } from "./use-entries.ts";

const MAX_PREFETCHED_BYTES = 200_000;

/** The parts of a task's state that a file's view depends on. None changes while a reply streams. */
export interface ReviewFacts {
  taskId: string;
  files: Checkpoint;
  change: FileChange;
  isPast: boolean;
  issues: Review["issues"] | undefined;
  trials: HunkTrial[] | undefined;
  isTrying: boolean;
}

interface WholeFileReview extends FileReview {
  /** The old side: the base's version, or the one last looked at. */
  against: FileChange["before"];
  sinceNote: string | null;
  dropError: Error | null;
  dropFile(): void;
  /** Marks the file viewed and opens the next that is not. */
  finish(): void;
}

export function useFileReview({
  taskId,
  files,
  change,
  isPast,
  issues,
  trials,
  isTrying,
}: ReviewFacts): WholeFileReview {
  const { open } = useWorkbench();
  const { all, listed } = useEntries(taskId, files);
  const isThis = ({ path, from }: Entry): boolean => path === change.path || from === change.path;
  const entry: Entry = (isPast ? undefined : all.find(isThis)) ?? change;
  const place = listed.findIndex(isThis);
  const looked = useTable(looks, taskId);
  const lastLook = useTable(baseline, taskId).get(entry.path);
  const isSince = !isPast && lastLook !== undefined && place >= 0;
  const here = <Item extends { path: string }>(items: Item[] = []): Item[] =>
    isPast ? [] : items.filter(({ path }) => path === entry.path);

  const next = listed[place + 1];
  useEffect(() => {
    if (!next || next.binary || next.size > MAX_PREFETCHED_BYTES) return;
    void queryClient.prefetchQuery(comparisonQuery(taskId, next.before?.blob, next.after?.blob));
  }, [taskId, next]);

  const drop = useMutation({
    async mutationFn(hunk: HunkDrop | null) {
      const left = hunk ? await dropHunk(taskId, entry, hunk) : await dropFile(taskId, entry).then(() => entry.before);
      if (hunk?.leavesViewed) setViewed(taskId, [{ path: entry.path, after: left }], true);
      const isGone = left?.blob === entry.before?.blob && (!hunk || entry.from === undefined);
      const neighbour = next ?? listed[place - 1];
      // The file's view may be gone by now, and with it any callback of this mutation.
      if (isGone && neighbour) open(neighbour.path);
    },
  });

  return {
    taskId,
    entry,
    isPast,
    isViewed: isViewed(looked, entry),
    findings: here(issues),
    trials: here(trials),
    isTrying,
    against: isSince ? lastLook.version : entry.before,
    sinceNote: isSince ? "Since you last looked" : lastLook && !isPast ? "As when you last looked" : null,
    isDropping: drop.isPending,
    dropError: drop.error,
    dropHunk: drop.mutate,
    dropFile: () => void (drop.isPending || drop.mutate(null)),
    leave(by) {
      const path = isPast ? undefined : listed[place + by]?.path;
      if (path === undefined) return;
      Object.assign(arrival, { path, end: by === 1 ? "first" : "last" });
      open(path);
    },
    finish() {
      setViewed(taskId, [entry], true);
      const onward = [...listed.slice(place + 1), ...listed.slice(0, Math.max(0, place))];
      const unviewed = onward.find((other) => !isViewed(looked, other));
      if (unviewed) open(unviewed.path);
    },
  };
}
