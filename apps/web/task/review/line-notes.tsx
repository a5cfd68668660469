import { useQueries } from "@tanstack/react-query";
import { type ReactNode, type Ref, useEffect, useImperativeHandle } from "react";
import { quoteOf } from "./comment-text.ts";
import { type Comment, changeComment, comments, startComment } from "./comments.ts";
import { comparisonQuery } from "./comparison.ts";
import { type FileReview, mainBlob, type ShownChange } from "./file-review.ts";
import { followRange, type LineRange } from "./lines.ts";
import { reviewedBlobs } from "./marks.ts";
import { CommentCard, FindingCard } from "./note-cards.tsx";
import { useTable } from "./stored-table.ts";
import { type Surface, unfold } from "./surface.ts";
import { useCommentGutter, useLineMarks } from "./use-gutter.ts";
import { Zone } from "./zone.tsx";

/** Findings, then comments, then the next hunk's bar and its removed lines, then the comments on those. */
const ORDER = { finding: 1, after: 2, before: 20_000 };

/** Opens the comment on these lines, which it starts if there is none. */
export type OpenComment = (side: Comment["side"], lines: LineRange, text?: string) => void;

interface LineNotesProps {
  review: FileReview;
  surface: Surface;
  shown: ShownChange;
  ref: Ref<OpenComment>;
}

/** The person's comments and the reviewer's findings, each under its line, which it follows as the file changes. */
export function LineNotes({ review: { taskId, entry, findings }, surface, shown, ref }: LineNotesProps): ReactNode {
  const { main, old, kind } = surface;
  const here = mainBlob(shown);
  const mine = [...useTable(comments, taskId).values()].filter(({ path, blob }) => path === entry.path && blob);
  const reviewed = useTable(reviewedBlobs, taskId).get(entry.path)?.blob ?? here;
  const earlier = [...new Set([reviewed, ...mine.map(({ blob }) => blob)])].filter((blob) => blob !== here);
  const moves = useQueries({ queries: earlier.map((blob) => comparisonQuery(taskId, blob, here)) });
  const lastLine = main.getModel()?.getLineCount() ?? 1;
  const follow = (blob: string | null, lines: LineRange): ReturnType<typeof followRange> => {
    const { start, end, isChanged } = followRange(moves[earlier.indexOf(blob)]?.data?.hunks ?? [], lines);
    return { start: Math.min(start, lastLine), end: Math.min(end, lastLine), isChanged };
  };

  const placed = mine.map((comment) => {
    const { isChanged, ...now } = follow(comment.blob, comment);
    const isOld = comment.side === "before";
    return { now, isOutdated: isChanged && !isOld, comment: isChanged || isOld ? comment : { ...comment, ...now } };
  });
  const found = findings.flatMap((finding, place) =>
    finding.line && finding.line > 0
      ? { finding, place, now: follow(reviewed, { start: finding.line, end: finding.line }) }
      : [],
  );

  const open: OpenComment = (side, lines, text) => {
    const existing = placed.find(
      ({ comment, isOutdated }) =>
        !isOutdated && comment.side === side && comment.start === lines.start && comment.end === lines.end,
    );
    if (existing && text === undefined) return changeComment(taskId, existing.comment.id, { isOpen: true });
    const [blob, quote] = [shown.comparison[side]?.blob ?? null, quoteOf(shown[side], lines)];
    startComment(taskId, { path: entry.path, side, blob, quote, start: lines.start, end: lines.end }, text);
  };
  useImperativeHandle(ref, () => open);
  const mainSide = kind === "delete" ? "before" : "after";
  useCommentGutter(main, (lines) => open(mainSide, lines));
  useCommentGutter(old, (lines) => open("before", lines));
  useLineMarks(
    main,
    placed
      .filter(({ comment, isOutdated }) => comment.side === mainSide && !isOutdated)
      .map(({ now }) => ({ ...now, look: { className: "review-commented" } })),
  );

  const [model, lines] = [main.getModel(), [...placed, ...found].map(({ now }) => now.end).join()];
  useEffect(() => {
    if (model && lines) for (const line of lines.split(",")) unfold(main, Number(line));
  }, [main, model, lines]);

  return (
    <>
      {found.map(({ finding, place, now }) => (
        <Zone key={place} view={main} afterLine={now.end} order={ORDER.finding}>
          <div className="py-1.5 pr-1 pl-2">
            <FindingCard
              finding={finding}
              isOutdated={now.isChanged}
              onAdopt={() => open(mainSide, { start: now.end || 1, end: now.end || 1 }, finding.message)}
            />
          </div>
        </Zone>
      ))}
      {placed.map(({ comment, now, isOutdated }) => (
        <Zone key={comment.id} view={main} afterLine={now.end} order={ORDER[comment.side]}>
          <div className="py-1.5 pr-1 pl-2">
            <CommentCard taskId={taskId} comment={comment} isOutdated={isOutdated} onLeave={() => main.focus()} />
          </div>
        </Zone>
      ))}
    </>
  );
}
