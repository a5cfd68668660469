import type { Comparison } from "@proofloop/engine/api";
import type { FileEdit, HunkTrial } from "@proofloop/engine/protocol";
import type { Entry } from "./entries.ts";
import type { Finding } from "./note-cards.tsx";
import { kindOf, type Texts } from "./surface.ts";

export type ShownChange = Texts & { comparison: Comparison };

/** The version in the main editor: the new one, unless nothing is left of the file. */
export function mainBlob(shown: ShownChange): string | null {
  return shown.comparison[kindOf(shown) === "delete" ? "before" : "after"]?.blob ?? null;
}

export interface HunkDrop {
  line: number;
  to: FileEdit["to"];
  /** The person has seen all that remains of the file. */
  leavesViewed: boolean;
}

/** What the parts of one file's view share. */
export interface FileReview {
  taskId: string;
  entry: Entry;
  isPast: boolean;
  isViewed: boolean;
  findings: Finding[];
  trials: HunkTrial[];
  isTrying: boolean;
  isDropping: boolean;
  dropHunk(drop: HunkDrop): void;
  /** Goes on to the first change of the next file, or the last of the previous. */
  leave(by: 1 | -1): void;
}

/** What the keys do. A text acts on its current hunk, and anything else on the whole file. */
export interface Controls {
  step(by: 1 | -1): void;
  keep(): void;
  drop(): void;
  comment(): void;
  explain(): void;
  /** The line for the editor to open at. */
  line(): number | undefined;
}

/** Where the cursor goes in the file that is about to open, when the keys run on into it. */
export const arrival: { path: string | null; end: "first" | "last" } = { path: null, end: "first" };
