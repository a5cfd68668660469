import type { Comparison } from "@proofloop/engine/api";
import { type ReactNode, type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef, useState } from "react";
import { comments } from "./comments.ts";
import { arrival, type Controls, type FileReview, mainBlob, type ShownChange } from "./file-review.ts";
import { HunkBar } from "./hunk-bar.tsx";
import { LineNotes, type OpenComment } from "./line-notes.tsx";
import { hunkAt } from "./lines.ts";
import type { Surface } from "./surface.ts";
import { type LineMark, selectedLines, useLineMarks } from "./use-gutter.ts";
import { type ReviewedHunk, useHunks } from "./use-hunks.ts";
import { Zone, ZoneLayer } from "./zone.tsx";

/** Below the notes on the line above, and above the hunk's removed lines. */
const BAR_ORDER = 5000;
/** How much of the view a hunk needs below its start, or the view moves to it. */
const ROOM_PX = 160;

/** Where the cursor was in each version of a file, so that a look elsewhere does not lose the reader's place. */
const leftAt = new WeakMap<Comparison, number>();

function stripe({ trial }: ReviewedHunk, start: number, lines: number): LineMark[] {
  if (!trial || trial === "waiting" || trial.cosmetic || lines === 0) return [];
  return [{ start, end: start + lines - 1, look: { marginClassName: `review-trial review-trial-${trial.outcome}` } }];
}

interface AnnotationsProps {
  review: FileReview;
  surface: Surface;
  shown: ShownChange;
  line: number | null;
  ref: Ref<Controls>;
}

/** All that lies over a text's diff. The current hunk is the one at the cursor. */
export function Annotations({ review, surface, shown, line, ref }: AnnotationsProps): ReactNode {
  const { main, old, kind } = surface;
  const hunks = useHunks(review, surface, shown);
  const [cursor, setCursor] = useState(1);
  const [explained, setExplained] = useState<string | null>(null);
  const openComment = useRef<OpenComment>(null);
  const current = hunkAt(hunks, cursor);
  const hunk = hunks[current];
  useEffect(() => {
    const listener = main.onDidChangeCursorPosition(({ position }) => setCursor(position.lineNumber));
    return () => listener.dispose();
  }, [main]);

  const removals = hunks.flatMap((each) => (each.newLines === 0 ? stripe(each, each.oldStart, each.oldLines) : []));
  useLineMarks(
    main,
    kind === "delete" ? removals : hunks.flatMap((each) => stripe(each, each.newStart, each.newLines)),
  );
  useLineMarks(old, removals);

  const goTo = (lineNumber: number): void => {
    main.setPosition({ lineNumber, column: 1 });
    const top = lineNumber > 1 ? main.getBottomForLineNumber(lineNumber - 1) : 0;
    const [depth, { height }] = [top - main.getScrollTop(), main.getLayoutInfo()];
    if (depth < 0 || depth > height - ROOM_PX) main.setScrollTop(top - height / 4);
  };
  const arrive = useEffectEvent((asked: number | null) => {
    const isByKey = arrival.path === review.entry.path;
    arrival.path = null;
    const draft = [...comments.read(review.taskId).values()].find(
      ({ path, isOpen, blob }) => isOpen && path === review.entry.path && blob === mainBlob(shown),
    );
    const remembered = isByKey ? undefined : (draft?.end ?? leftAt.get(shown.comparison));
    goTo(asked ?? remembered ?? hunks.at(isByKey && arrival.end === "last" ? -1 : 0)?.newStart ?? 1);
    if (isByKey) main.focus();
  });
  useEffect(() => arrive(line), [line]);
  useEffect(() => void leftAt.set(shown.comparison, cursor), [shown, cursor]);

  const step = (by: 1 | -1): void => {
    const next = hunks[current + by];
    main.focus();
    if (next) goTo(next.newStart);
    else review.leave(by);
  };
  const commentOn = ({ oldStart, oldLines, newStart, newLines }: ReviewedHunk): void =>
    newLines === 0
      ? openComment.current?.("before", { start: oldStart, end: oldStart + oldLines - 1 })
      : openComment.current?.("after", { start: newStart, end: newStart + newLines - 1 });
  const explain = ({ key }: ReviewedHunk): void => setExplained(explained === key ? null : key);
  useImperativeHandle(ref, () => ({
    step,
    line: () => (kind === "delete" ? undefined : cursor),
    keep() {
      hunk?.setKept(true);
      step(1);
    },
    drop() {
      if (!hunk) return;
      // So that nothing goes out of sight, unseen.
      goTo(hunk.newStart);
      hunk.drop();
    },
    explain() {
      if (!hunk) return;
      goTo(hunk.newStart);
      explain(hunk);
    },
    comment() {
      if (old?.hasTextFocus()) return openComment.current?.("before", selectedLines(old));
      // The cursor can't stand on removed lines, so the line that follows them stands in.
      const isOnRemoval = old && hunk?.newLines === 0 && hunk.newStart === cursor && main.getSelection()?.isEmpty();
      if (isOnRemoval) return commentOn(hunk);
      openComment.current?.(kind === "delete" ? "before" : "after", selectedLines(main));
    },
  }));

  if (review.isPast) return null;
  return (
    <ZoneLayer view={main}>
      {hunks.map((each, place) => (
        <Zone
          key={each.key}
          view={main}
          afterLine={each.newStart - 1}
          order={BAR_ORDER}
          isLazy={explained !== each.key}
        >
          <HunkBar
            place={place}
            total={hunks.length}
            isCurrent={place === current}
            isKept={each.isKept}
            trial={each.trial}
            isExplained={explained === each.key}
            canDrop={each.canDrop}
            onExplain={() => explain(each)}
            onKeep={() => each.setKept(!each.isKept)}
            onDrop={each.drop}
            onComment={() => commentOn(each)}
          />
        </Zone>
      ))}
      <LineNotes ref={openComment} review={review} surface={surface} shown={shown} />
    </ZoneLayer>
  );
}
