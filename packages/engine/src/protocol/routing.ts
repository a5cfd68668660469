import { z } from "zod";
import { ModelRef, Rates } from "./conversation.ts";

export const ModelChoice = z.object({
  ref: ModelRef,
  rates: Rates.nullable(),
  /** The keyring's id for the key that the task came with, which no other may ever replace. */
  ownKey: z.string().nullable(),
  /** The tokens that one request and its answer may hold together, where that is known. */
  window: z.number().optional(),
});
export type ModelChoice = z.infer<typeof ModelChoice>;
