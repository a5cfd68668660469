import { LRUCache } from "lru-cache";
import type { Connection } from "../ports/models.ts";
import type { ModelRef } from "../protocol/index.ts";
import { identityOf } from "./connection.ts";
import type { Listings } from "./listing.ts";
import { ModelCard } from "./model-cards.ts";
import { isSameOllamaModel, loadedWindow, mayBeLoadedByOllama } from "./ollama.ts";
import { isVendor } from "./providers.ts";
import { LEAST_WINDOW } from "./windows.ts";
import type { Wire } from "./wire.ts";

const REMEMBERED_MS = 10 * 60_000;
const LOOKUP_MS = 10_000;
/** A task waits this long for a server's word, once. A later answer serves the conversations after it. */
const PATIENCE_MS = 1500;

type Description = Partial<ModelCard> & { isOllama?: boolean };

interface Descriptions {
  /** Never rejects. It is empty where the server says nothing, or is slow to. */
  of(wire: Wire, connection: Connection, model: ModelRef): Promise<Description>;
  /** Ollama cuts a long prompt silently, and knows a model's window only once a request has loaded it. */
  windowAfterReply(connection: Connection, model: ModelRef): Promise<number | null>;
}

function saysNothing(connection: Connection): boolean {
  return (["openai", "xai", "gemini"] as const).some((vendor) => isVendor(vendor, connection));
}

export function createDescriptions(listings: Listings): Descriptions {
  const known = new LRUCache<string, Promise<Description>>({ max: 2000, ttl: REMEMBERED_MS });
  const ollamas = new LRUCache<string, true>({ max: 200 });

  async function ask(wire: Wire, connection: Connection, { provider, id }: ModelRef): Promise<Description> {
    const signal = AbortSignal.timeout(LOOKUP_MS);
    if (wire.describeModel) return ModelCard.parse(await wire.describeModel(connection, id, signal));
    const { cards } = await listings.of(wire, connection);
    // llama.cpp answers to any name with the one model that it has.
    const sole = provider === "local" && cards.length === 1 ? cards[0] : undefined;
    const card = cards.find((each) => isSameOllamaModel(each.id, id)) ?? sole ?? { id: "" };
    if (card.window || !mayBeLoadedByOllama(cards, id)) return card;
    const window = await loadedWindow(connection, id, signal).catch(() => undefined);
    if (window === undefined) return card;
    ollamas.set(connection.url, true);
    return { ...card, window: window ?? LEAST_WINDOW, isOllama: true };
  }

  function askPatiently(wire: Wire, connection: Connection, model: ModelRef, key: string): Promise<Description> {
    return new Promise((resolve) => {
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        resolve({});
      }, PATIENCE_MS);
      function heard(description: Description): void {
        const isTooSmall = (description.window ?? LEAST_WINDOW) < LEAST_WINDOW;
        // People restart a local server with another window, and the refusal of a small one asks them to.
        if (isTooSmall) listings.forget(connection);
        if (isTooSmall || (model.provider === "local" && !isLate) || description.isOllama) known.delete(key);
        else known.set(key, Promise.resolve(description));
        clearTimeout(timer);
        resolve(description);
      }
      ask(wire, connection, model).then(heard, () => heard({}));
    });
  }

  return {
    async of(wire, connection, model) {
      if (saysNothing(connection)) return {};
      const key = `${identityOf(connection)} ${model.id}`;
      const description = known.get(key) ?? askPatiently(wire, connection, model, key);
      if (!known.has(key)) known.set(key, description);
      return description;
    },
    async windowAfterReply(connection, { id }) {
      if (!ollamas.has(connection.url)) return null;
      return loadedWindow(connection, id, AbortSignal.timeout(PATIENCE_MS)).catch(() => null);
    },
  };
}
