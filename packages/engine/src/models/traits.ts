import { LRUCache } from "lru-cache";
import type { Connection } from "../ports/models.ts";

const REMEMBERED_MS = 60 * 60_000;

/** What a model takes. Whatever isn't known to work is left out of its requests. */
export interface Traits {
  maxOutputTokens: number;
  /** Claude's adaptive thinking, or OpenAI's reasoning. */
  thinks: boolean;
  takesEffort: boolean;
}

/** Zero for a model that is no GPT. */
export function gptVersion(id: string): number {
  return Number(/^gpt-(\d+(?:\.\d+)?)/.exec(id)?.[1] ?? 0);
}

const UNKNOWN: Traits = { maxOutputTokens: 32_000, thinks: false, takesEffort: false };
const THINKING: Traits = { maxOutputTokens: 128_000, thinks: true, takesEffort: true };

function claudeTraits(id: string): Traits {
  const [, major, minor = 0] = /^claude-(?:opus|sonnet|haiku|fable|mythos)-(\d+)(?:-(\d)(?!\d))?/.exec(id) ?? [];
  const version = Number(`${major}.${minor}`);
  if (version >= 4.6) return THINKING;
  return version >= 4.5 ? { ...UNKNOWN, maxOutputTokens: 64_000 } : UNKNOWN;
}

function openAiTraits(id: string): Traits {
  if (/^o\d/.test(id)) return { ...THINKING, maxOutputTokens: 100_000 };
  if (id.startsWith("gpt-4o") || (gptVersion(id) > 0 && id.includes("-chat")))
    return { ...UNKNOWN, maxOutputTokens: 16_384 };
  // The `-pro` models each take only some of the levels.
  return gptVersion(id) >= 5 ? { ...THINKING, takesEffort: !id.includes("-pro") } : UNKNOWN;
}

export function traitsByName(api: Connection["api"], id: string): Traits {
  return api === "messages" ? claudeTraits(id) : openAiTraits(id);
}

/**
 * Gives one record per server and model, which starts as the model's name suggests. The caller writes into it what
 * the server tells, and `isNew` says when to ask.
 */
export function createTraitsMemory(): (connection: Connection, id: string) => { traits: Traits; isNew: boolean } {
  const remembered = new LRUCache<string, Traits>({ max: 500, ttl: REMEMBERED_MS });
  return ({ api, url }, id) => {
    const key = `${api} ${url} ${id}`;
    const known = remembered.get(key);
    const traits = known ?? { ...traitsByName(api, id) };
    if (!known) remembered.set(key, traits);
    return { traits, isNew: !known };
  };
}
