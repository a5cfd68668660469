import { z } from "zod";
import { Hunk } from "./files.ts";
import { counted } from "./wording.ts";

/** What the pages allow a review for finding which hunks a test defends. */
export const REVIEW_HUNK_SECONDS = 120;

export const HunkSeconds = z.number().int().min(0).max(3600);

/** What the checks did with one hunk of the change taken out. */
export const HunkTrial = z.object({
  path: z.string(),
  /** Its place among the file's hunks, from 0. */
  index: z.number(),
  hunk: Hunk,
  outcome: z.enum(["defended", "unnoticed", "breaks_build", "flaky", "not_tried"]),
  /** A plain sentence for a person. */
  message: z.string(),
  /** The first tests that failed without it. */
  tests: z.array(z.string()),
  /** The failing check's output from its first failure on, or else its end. */
  output: z.string(),
  /** Set where the hunk is no run of lines: a file that was added or removed, a binary or a link, or a file's mode. */
  whole: z.enum(["added", "removed", "binary", "mode"]).optional(),
  /** Only comments or white space change. It stays `not_tried`, and is left out of every count. */
  cosmetic: z.boolean().optional(),
  /** On the last trial of a list that was cut: how many hunks are not in it. */
  unlisted: z.number().optional(),
});
export type HunkTrial = z.infer<typeof HunkTrial>;

export const HunkReport = z.object({
  trials: z.array(HunkTrial),
  /** False while trials go on, or when they were broken off. */
  done: z.boolean(),
});
export type HunkReport = z.infer<typeof HunkReport>;

export function awaitsTrial({ outcome, cosmetic }: HunkTrial): boolean {
  return outcome === "not_tried" && !cosmetic;
}

/** As in `src/sum.js:3-5`, by the lines of the new file. */
export function hunkPlace({
  path,
  hunk: { newStart, newLines },
  whole,
}: Pick<HunkTrial, "path" | "hunk" | "whole">): string {
  if (whole) return `${path} (${whole})`;
  if (newLines === 0) return `${path}:${newStart} (lines removed)`;
  return `${path}:${newStart}${newLines > 1 ? `-${newStart + newLines - 1}` : ""}`;
}

/** As in "5 of 6 hunks defended". */
export function hunkScore({ trials }: HunkReport): string {
  const total = trials.reduce((sum, { cosmetic, unlisted = 0 }) => sum + (cosmetic ? 0 : 1) + unlisted, 0);
  if (total === 0) return "No hunk of source code to try";
  const hunks = counted(total, "hunk");
  if (trials.every(({ outcome }) => outcome === "not_tried")) return `${hunks} not tried yet`;
  const defended = trials.filter(({ outcome }) => outcome === "defended").length;
  return `${defended} of ${hunks} defended`;
}
