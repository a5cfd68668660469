import { createHash } from "node:crypto";
import type { Usage } from "../../protocol/index.ts";
import { tokensIn } from "./completion.ts";
import type { SeenMessage } from "./script.ts";

const SHORTEST_CACHED_TOKENS = 1024;
const LOOK_BACK_BLOCKS = 20;

export interface Prompt {
  /** Tools, system text and each block, in the order in which the model reads them. */
  parts: string[];
  /** Indexes into `parts`. Null where the server caches by itself, and charges nothing for writing. */
  breakpoints: number[] | null;
}

type InputUsage = Omit<Usage, "output">;

/** The model reads the text, and not the escapes that it had on the wire. */
export function messageInPrompt(message: SeenMessage): string {
  const calls = message.role === "assistant" ? message.calls.flatMap((call) => Object.values(call)) : [];
  return [message.role, message.role === "tool" ? message.callId : "", message.text, ...calls].join("|");
}

export function promptTokens({ parts }: Prompt): number {
  return tokensIn(parts.reduce((sum, part) => sum + part.length, 0));
}

/** Gives a function that counts a prompt's tokens by the prefix that it shares with earlier prompts. */
export function createPromptCache(): (model: string, prompt: Prompt) => InputUsage {
  const digests = new Set<string>();
  // A prefix of a length that was never stored can't match, which spares a digest per block.
  const lengths = new Set<number>();

  return (model, { parts, breakpoints }) => {
    const storedAt = breakpoints ?? [1, parts.length - 1];
    const isInReach = (index: number): boolean =>
      breakpoints?.some((point) => index <= point && point - index <= LOOK_BACK_BLOCKS) ?? true;
    const hash = createHash("sha1").update(model);
    let [length, read, stored] = [0, 0, 0];

    parts.forEach((part, index) => {
      hash.update(part);
      length += part.length;
      if (tokensIn(length) < SHORTEST_CACHED_TOKENS) return;
      const stores = storedAt.includes(index);
      if (!stores && !(lengths.has(length) && isInReach(index))) return;
      const digest = `${index} ${hash.copy().digest("base64")}`;
      if (digests.has(digest)) read = tokensIn(length);
      if (!stores) return;
      digests.add(digest);
      lengths.add(length);
      stored = tokensIn(length);
    });

    const cacheWrite = breakpoints ? stored - read : 0;
    return { input: tokensIn(length) - read - cacheWrite, cacheRead: read, cacheWrite };
  };
}
