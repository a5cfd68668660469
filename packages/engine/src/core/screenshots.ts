import type { Entry, EventBody } from "../protocol/index.ts";
import type { Conversation } from "./state.ts";

/** They go in batches, because each change to the history costs the provider's cache. */
const [MOST_KEPT, KEPT_AFTER_DROP] = [8, 2];
/** A little under what providers count, so that a drop is never thought to have freed more than it has. */
const SCREENSHOT_TOKENS = 1000;

const isScreenshot = (entry: Entry): boolean => entry.role === "user" && entry.isScreenshot === true;

/** Old screenshots leave a conversation before anything else does. The text that was read from them stays. */
export function dueDrop({ entries }: Conversation, { isOutgrown }: { isOutgrown: boolean }): EventBody | null {
  const keep = isOutgrown ? 1 : KEPT_AFTER_DROP;
  return entries.filter(isScreenshot).length > (isOutgrown ? keep : MOST_KEPT)
    ? { type: "screenshots_dropped", keep }
    : null;
}

export function withoutOldScreenshots(conversation: Conversation, keep: number): Conversation {
  const old = new Set(conversation.entries.filter(isScreenshot).slice(0, -keep));
  return {
    ...conversation,
    entries: conversation.entries.filter((entry) => !old.has(entry)),
    countedTokens: Math.max(0, conversation.countedTokens - old.size * SCREENSHOT_TOKENS),
    cachedAt: null,
  };
}
