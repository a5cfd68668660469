import { z } from "zod";
import type { Usage } from "../protocol/index.ts";
import { Count } from "./wire.ts";

export const CacheCounts = z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish();

/** These formats count cached tokens as a part of the input. */
export function splitInput(input: number, cache: z.infer<typeof CacheCounts>): Omit<Usage, "output"> {
  const cacheRead = Math.min(cache?.cached_tokens ?? 0, input);
  const cacheWrite = Math.min(cache?.cache_write_tokens ?? 0, input - cacheRead);
  return { input: input - cacheRead - cacheWrite, cacheRead, cacheWrite };
}
