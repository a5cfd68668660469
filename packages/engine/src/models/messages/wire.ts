import { Anthropic } from "@anthropic-ai/sdk";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Connection } from "../../ports/models.ts";
import { builtWithout, clientOptions } from "../network.ts";
import { isVendor } from "../providers.ts";
import type { Wire } from "../wire.ts";
import { messagesEvents, readMessages } from "./reply.ts";
import { messagesRequest } from "./request.ts";

function keyHeaders(connection: Connection): Record<string, string | null> {
  if (connection.key === null) return { authorization: null };
  // The SDK sends a bearer token, and many gateways know only the older header.
  return isVendor("anthropic", connection) ? {} : { "x-api-key": connection.key };
}

function buildClient(connection: Connection): Anthropic {
  // Given no key, the SDK would look for one on disk.
  const credentials = { apiKey: connection.key ?? "none", authToken: null, webhookKey: null };
  const address = { baseURL: connection.url, defaultHeaders: keyHeaders(connection) };
  const options = {
    ...clientOptions(connection),
    ...credentials,
    ...address,
    streamIdleTimeout: null,
    openTelemetry: false as const,
  };
  return builtWithout("ANTHROPIC_CUSTOM_HEADERS", () => new Anthropic(options));
}

/** Building a client takes a millisecond, which every turn would pay. Kept briefly, since it holds the key. */
const clients = new LRUCache<string, Anthropic>({ max: 100, ttl: 60_000, ttlAutopurge: true });

function clientFor(connection: Connection): Anthropic {
  const identity = JSON.stringify(connection);
  const client = clients.get(identity) ?? buildClient(connection);
  if (!clients.has(identity)) clients.set(identity, client);
  return client;
}

const Supported = z.object({ supported: z.boolean() }).transform(({ supported }) => supported);

const ModelInfo = z.object({
  max_tokens: z.int().positive(),
  capabilities: z.object({ effort: Supported, thinking: z.object({ types: z.object({ adaptive: Supported }) }) }),
});

export const wire: Wire = {
  open: (call, signal) => clientFor(call.connection).messages.create(messagesRequest(call), { signal }).withResponse(),
  read: (_call, onText) => readMessages(onText),
  eventsOf: messagesEvents,
  listModels: (connection, signal) => clientFor(connection).get("/v1/models", { query: { limit: 1000 }, signal }),
  describeModel: (connection, id, signal) => clientFor(connection).models.retrieve(id, null, { signal }),
  async lookUp({ connection, request }, signal) {
    const info = await clientFor(connection).models.retrieve(request.model.id, null, { signal });
    const { max_tokens, capabilities } = ModelInfo.parse(info);
    return {
      maxOutputTokens: max_tokens,
      thinks: capabilities.thinking.types.adaptive,
      takesEffort: capabilities.effort,
    };
  },
};
