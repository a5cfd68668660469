import { BlobId, type Checkpoint } from "@proofloop/engine/protocol";
import { useMemo } from "react";
import { z } from "zod";
import { randomId } from "../../client/random-id.ts";
import type { PlacedComment } from "./comment-text.ts";
import { hunksBetween } from "./comparison.ts";
import { followRange } from "./lines.ts";
import { table, useTable } from "./stored-table.ts";

export const MAX_COMMENT_CHARACTERS = 4000;

const Comment = z.object({
  id: z.string(),
  path: z.string(),
  side: z.enum(["before", "after"]),
  /** The version whose lines `start` and `end` count. Null, with line 0, for a comment on the whole file. */
  blob: BlobId.nullable(),
  start: z.number(),
  end: z.number(),
  quote: z.string(),
  /** Stored at every key, so there is no unsaved text to lose. */
  text: z.string(),
  isOpen: z.boolean(),
});
export type Comment = z.infer<typeof Comment>;
type CommentPlace = Omit<Comment, "id" | "text" | "isOpen">;

export const comments = table("comments", Comment, { expires: false });

/** The comment that was just opened in this tab. One that is open after a reload, or in another tab, takes no focus. */
export const focusRequest: { id: string | null } = { id: null };

export function changeComment(taskId: string, id: string, change: Partial<Comment> | null): void {
  if (change?.isOpen) focusRequest.id = id;
  comments.change(taskId, (rows) => {
    const comment = rows.get(id);
    if (comment && change) rows.set(id, { ...comment, ...change });
    else rows.delete(id);
  });
}

export function startComment(taskId: string, place: CommentPlace, text = ""): void {
  const id = randomId();
  focusRequest.id = id;
  comments.change(taskId, (rows) => {
    for (const other of rows.values()) if (other.text.trim() === "") rows.delete(other.id);
    rows.set(id, { ...place, id, text, isOpen: true });
  });
}

export function wholeFile(path: string): CommentPlace {
  return { path, side: "after", blob: null, start: 0, end: 0, quote: "" };
}

/** The comments that have something to send. */
export function useWrittenComments(taskId: string): Comment[] {
  const all = useTable(comments, taskId);
  return useMemo(() => [...all.values()].filter(({ text }) => text.trim() !== ""), [all]);
}

/** With the line numbers that the agent will find in the file now. */
export async function placeComment(taskId: string, files: Checkpoint, comment: Comment): Promise<PlacedComment> {
  if (comment.blob === null || comment.side === "before") return { ...comment, isOutdated: false };
  const now = files.get(comment.path)?.after;
  const moved = now && followRange(await hunksBetween(taskId, comment.blob, now.blob), comment);
  if (!moved || moved.isChanged) return { ...comment, isOutdated: true };
  return { ...comment, start: moved.start, end: moved.end, isOutdated: false };
}

/** What was typed while the message was on its way stays. */
export function forgetSent(taskId: string, sent: Comment[]): void {
  comments.change(taskId, (rows) => {
    for (const { id, text } of sent) if (rows.get(id)?.text === text) rows.delete(id);
  });
}
