import { faultOf } from "./faults.ts";
import type { Call } from "./wire.ts";

const LOWEST_LEARNED_LIMIT = 4096;

export function outputLimit({ request, traits }: Call): number {
  return Math.max(1, Math.floor(Math.min(request.maxOutputTokens, traits.maxOutputTokens)));
}

/** A lower output limit to try, when the server's complaint is about the one that was sent. */
export function lowerOutputLimit(error: unknown, sent: number): number | null {
  const fault = faultOf(error);
  if (sent <= LOWEST_LEARNED_LIMIT || (fault?.status !== 400 && fault?.status !== 422)) return null;
  const figures = (fault.message.match(/\d+/g) ?? []).map(Number);
  if (!/max_(completion_|output_)?tokens|in the completion/.test(fault.message) || /unsupported/i.test(fault.message))
    return null;
  const stated = figures.filter((figure) => figure >= LOWEST_LEARNED_LIMIT && figure < sent);
  // A figure that is the whole context says little about the room that is left in it.
  if (stated.length > 0 && !/context/i.test(fault.message)) return Math.max(...stated);
  return Math.max(LOWEST_LEARNED_LIMIT, Math.floor(sent / 2));
}
