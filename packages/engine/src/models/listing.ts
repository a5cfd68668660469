import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Connection } from "../ports/models.ts";
import type { ModelCard } from "./model-cards.ts";
import { listCards, whyUnlisted } from "./probe.ts";
import type { Wire } from "./wire.ts";

const REMEMBERED_MS = 10 * 60_000;
const FAULT_REMEMBERED_MS = 10_000;
const MOST_MODELS = 1000;
const LONGEST_ID = 280;

/** Providers list these beside the models that can hold a conversation. */
const NO_CONVERSATION =
  /embed|whisper|\btts\b|dall-e|moderation|\bimage\b|\baudio\b|realtime|transcribe|\bocr\b|\bsora\b/i;

interface Listing {
  cards: ModelCard[];
  fault: string | null;
}

export interface Listings {
  of(wire: Wire, connection: Connection): Promise<Listing>;
  forget(connection: Connection): void;
}

/** Tells connections apart, by their API keys too, without holding one. */
export function identityOf(connection: Connection): string {
  return createHash("sha256").update(JSON.stringify(connection)).digest("base64");
}

async function read(wire: Wire, connection: Connection): Promise<Listing> {
  try {
    const all = await listCards(wire, connection);
    const cards = all.filter(({ id }) => id.length <= LONGEST_ID && !NO_CONVERSATION.test(id));
    return { cards: cards.slice(0, MOST_MODELS), fault: null };
  } catch (error) {
    return { cards: [], fault: whyUnlisted(error, connection) };
  }
}

export function createListings(): Listings {
  const listings = new LRUCache<string, Promise<Listing>>({ max: 200, ttl: REMEMBERED_MS });
  return {
    async of(wire, connection) {
      const identity = identityOf(connection);
      const known = listings.get(identity);
      if (known) return known;
      const listing = read(wire, connection);
      listings.set(identity, listing);
      if ((await listing).fault) listings.set(identity, Promise.resolve(await listing), { ttl: FAULT_REMEMBERED_MS });
      return listing;
    },
    forget: (connection) => void listings.delete(identityOf(connection)),
  };
}
