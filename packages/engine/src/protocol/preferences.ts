import { z } from "zod";
import { Line, TaskOptions } from "./requests.ts";

/** What the start page fills in for a repository. */
export const SavedRepository = z.object({
  location: Line,
  ...TaskOptions.pick({ branch: true, setup: true, checks: true }).shape,
});
export type SavedRepository = z.infer<typeof SavedRepository>;

/** One that is not `saved` is known from a recent task, and has only its location. */
export type KnownRepository = SavedRepository & { saved: boolean };
