import { z } from "zod";
import { Hunk } from "./files.ts";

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
  /** The end of the failing check's output. */
  output: z.string(),
});
export type HunkTrial = z.infer<typeof HunkTrial>;

export const HunkReport = z.object({
  trials: z.array(HunkTrial),
  /** False while trials go on, or when they were broken off. */
  done: z.boolean(),
});
export type HunkReport = z.infer<typeof HunkReport>;
