import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Connection } from "../ports/models.ts";
import { identityOf } from "./connection.ts";
import { explainFailure } from "./failures.ts";
import { faultOf } from "./faults.ts";
import { ModelCard } from "./model-cards.ts";
import type { Wire } from "./wire.ts";

const LIST_MS = 10_000;
const REMEMBERED_MS = 10 * 60_000;
const FAULT_REMEMBERED_MS = 10_000;
const MOST_MODELS = 1000;
const LONGEST_ID = 280;

/** Providers list these beside the models that can hold a conversation. */
const NO_CONVERSATION =
  /embed|whisper|\btts\b|dall-e|moderation|\bimage\b|\baudio\b|realtime|transcribe|\bocr\b|\bsora\b/i;

/** Ollama answers null until it has a model. */
const ModelList = z.object({ data: z.array(ModelCard).nullable() });

interface Listing {
  cards: ModelCard[];
  fault: string | null;
}

export interface Listings {
  of(wire: Wire, connection: Connection): Promise<Listing>;
  forget(connection: Connection): void;
}

export async function listCards(wire: Wire, connection: Connection): Promise<ModelCard[]> {
  const { data } = ModelList.parse(await wire.listModels(connection, AbortSignal.timeout(LIST_MS)));
  return data ?? [];
}

export function whyUnlisted(error: unknown, connection: Connection): string {
  if (!(error instanceof z.ZodError) && faultOf(error)?.status !== 404) {
    return explainFailure(error, { connection, modelId: "the list of models", idleMs: LIST_MS }).message;
  }
  return `${new URL(connection.url).host} lists no models. Check that the base URL ends in /v1, or name a model to try.`;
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
