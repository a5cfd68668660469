import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Connection, ModelListing } from "../ports/models.ts";
import { listIds, whyUnlisted } from "./probe.ts";
import type { Wire } from "./wire.ts";

const REMEMBERED_MS = 10 * 60_000;
const FAULT_REMEMBERED_MS = 10_000;
const MOST_MODELS = 1000;
const LONGEST_ID = 280;

/** Providers list these beside the models that can hold a conversation. */
const NO_CONVERSATION =
  /embed|whisper|\btts\b|dall-e|moderation|\bimage\b|\baudio\b|realtime|transcribe|\bocr\b|\bsora\b/i;

async function read(wire: Wire, connection: Connection): Promise<ModelListing> {
  try {
    const ids = (await listIds(wire, connection)).filter((id) => id.length <= LONGEST_ID && !NO_CONVERSATION.test(id));
    return { ids: ids.slice(0, MOST_MODELS), fault: null };
  } catch (error) {
    return { ids: [], fault: whyUnlisted(error, connection) };
  }
}

export function createListings(): (wire: Wire, connection: Connection) => Promise<ModelListing> {
  const listings = new LRUCache<string, Promise<ModelListing>>({ max: 200, ttl: REMEMBERED_MS });
  return async (wire, connection) => {
    // A list depends on the API key, which is not to be held here.
    const identity = createHash("sha256").update(JSON.stringify(connection)).digest("base64");
    const known = listings.get(identity);
    if (known) return known;
    const listing = read(wire, connection);
    listings.set(identity, listing);
    if ((await listing).fault) listings.set(identity, Promise.resolve(await listing), { ttl: FAULT_REMEMBERED_MS });
    return listing;
  };
}
