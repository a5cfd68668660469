import { shortened } from "@proofloop/engine/protocol";
import { type LineRange, linesOf } from "./lines.ts";

const QUOTED_LINES = 12;
const QUOTED_LINE_LENGTH = 200;

/** A comment where it now stands. Line 0 stands for the whole file. */
export interface PlacedComment extends LineRange {
  path: string;
  side: "before" | "after";
  quote: string;
  text: string;
  /** Its lines have changed since it was written, so its numbers are those of then. */
  isOutdated: boolean;
}

export function quoteOf(text: string, { start, end }: LineRange): string {
  const lines = linesOf(text)
    .slice(start - 1, end)
    .map((line) => line.trimEnd())
    .map((line) => shortened(line, QUOTED_LINE_LENGTH));
  const half = QUOTED_LINES / 2;
  return (lines.length > QUOTED_LINES ? [...lines.slice(0, half), "…", ...lines.slice(-half)] : lines).join("\n");
}

export function placeName({ side, start, end }: Pick<PlacedComment, "side" | "start" | "end">): string {
  if (start === 0) return "the whole file";
  return `${side === "before" ? "old " : ""}${start === end ? `line ${start}` : `lines ${start}-${end}`}`;
}

export function inReadingOrder<Comment extends { path: string; start: number }>(comments: Comment[]): Comment[] {
  return comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.start - b.start);
}

/** The person's note and comments as one message. */
export function requestText(note: string, comments: PlacedComment[]): string {
  const parts = inReadingOrder(comments).map((comment) => {
    const heading = `${comment.path}, ${placeName(comment)}${comment.isOutdated ? " of an earlier version" : ""}:`;
    const quote = comment.start === 0 ? [] : comment.quote.split("\n").map((line) => `> ${line}`);
    return [heading, ...quote, "", comment.text.trim()].join("\n");
  });
  return [note.trim(), ...parts].filter((part) => part !== "").join("\n\n");
}
