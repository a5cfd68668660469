import { awaitsTrial, type Hunk, type HunkTrial } from "@proofloop/engine/protocol";
import { useMemo } from "react";
import type { FileReview, ShownChange } from "./file-review.ts";
import { alignHunks, hunkKeys, textWithoutHunk } from "./lines.ts";
import { keepHunks, keptHunks, setViewed } from "./marks.ts";
import { useTable } from "./stored-table.ts";
import type { Surface } from "./surface.ts";

export interface ReviewedHunk extends Hunk {
  key: string;
  isKept: boolean;
  trial: HunkTrial | "waiting" | null;
  canDrop: boolean;
  setKept(isKept: boolean): void;
  drop(): void;
}

/** The hunks that are on screen, each with its marks and with what can be done to it. */
export function useHunks(review: FileReview, surface: Surface, shown: ShownChange): ReviewedHunk[] {
  const { taskId, entry, isViewed, trials, isTrying } = review;
  const { before, after, hunks } = shown.comparison;
  const drawn = useMemo(() => alignHunks(hunks, surface.drawn()), [hunks, surface]);
  const keys = useMemo(() => hunkKeys(hunks, shown.after), [hunks, shown]);
  const kept = new Set(useTable(keptHunks, taskId).get(entry.path));
  // What is decided about an older text must not be taken for a decision about the newer.
  const isLatest = after?.blob === entry.after?.blob;
  // The engine counts hunks against the base. Those of a rename, or since the last look, are others.
  const isEngines = isLatest && entry.from === undefined && before?.blob === entry.before?.blob;
  const canRewrite = isLatest && before?.readOnly === null && after?.readOnly === null;
  const trialAt = new Map(
    trials.map((trial) => [trial.index, isTrying && awaitsTrial(trial) ? "waiting" : trial] as const),
  );

  return hunks.map((hunk, place) => {
    const key = keys[place] ?? "";
    const others = (): string[] => keys.filter((other) => other !== key && (isViewed || kept.has(other)));
    const isLastOpen = (): boolean => others().length === keys.length - 1;
    const canDrop = (isEngines || canRewrite) && !review.isDropping;
    return {
      ...(drawn[place] ?? hunk),
      key,
      isKept: (isViewed && isLatest) || kept.has(key),
      trial: isEngines ? (trialAt.get(place) ?? null) : null,
      canDrop,
      setKept(isKept) {
        if (isLatest && (!isKept || isLastOpen())) setViewed(taskId, [entry], isKept);
        keepHunks(taskId, entry.path, isKept ? [key] : others());
      },
      drop() {
        if (!canDrop) return;
        const to = isEngines ? { withoutHunk: place } : { text: textWithoutHunk(shown.before, shown.after, hunk) };
        review.dropHunk({ line: hunk.newStart, to, leavesViewed: keys.length > 1 && isLastOpen() });
      },
    };
  });
}
