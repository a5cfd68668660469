import type { Connection, ModelFacts, ModelOutcome, ModelRequest, Models, ReplyStream } from "../ports/models.ts";
import { type ModelRef, modelName, Problem, providerDefaults } from "../protocol/index.ts";
import { attempt } from "./attempt.ts";
import { isSmallByName, reasonsByName, windowByName } from "./by-name.ts";
import { flawOf, trimmed } from "./connection.ts";
import { createDescriptions } from "./descriptions.ts";
import { completeUsage } from "./estimate.ts";
import { explainFailure } from "./failures.ts";
import { loadPlaceholders } from "./history.ts";
import { createImageRefusals } from "./images.ts";
import { createListings } from "./listing.ts";
import { lowerOutputLimit, outputLimit } from "./output-limit.ts";
import { createPrices, listedWindow, type PriceOverrides } from "./prices.ts";
import { probe } from "./probe.ts";
import { isVendor } from "./providers.ts";
import { createTraitsMemory } from "./traits.ts";
import { type WindowOverrides, windowRefusal } from "./windows.ts";
import type { Call, Wire } from "./wire.ts";

export { PriceOverrides } from "./prices.ts";
export { byModelName, parseModel } from "./providers.ts";
export { WindowOverrides, windowRefusal } from "./windows.ts";

const IDLE_MS = 5 * 60_000;
const PROBE_IDLE_MS = 60_000;
const LOOKUP_MS = 10_000;

/** Loaded late, so that commands with no model, and the start of a server, don't wait for the SDKs. */
const WIRES: Record<Connection["api"], () => Promise<{ wire: Wire }>> = {
  messages: () => import("./messages/wire.ts"),
  responses: () => import("./responses/wire.ts"),
  chat: () => import("./chat/wire.ts"),
};

/** No call waits for the answer, and a server that has none is served by the model's name alone. */
function lookUpInBackground(wire: Wire, call: Call): void {
  wire.lookUp?.(call, AbortSignal.timeout(LOOKUP_MS)).then(
    (traits) => Object.assign(call.traits, traits),
    () => {},
  );
}

export interface ModelsOptions {
  idleMs?: number;
  prices?: PriceOverrides;
  windows?: WindowOverrides;
  /** Whether a server may be asked what a model takes. A gateway need not have that route, so only the vendor is. */
  describesModels?(connection: Connection): boolean;
}

export function createModels(options: ModelsOptions = {}): Models {
  const { idleMs = IDLE_MS, describesModels = (connection) => isVendor("anthropic", connection) } = options;
  const prices = createPrices(options.prices);
  const placeholders = loadPlaceholders();
  const recallTraits = createTraitsMemory();
  const imageRefusals = createImageRefusals();
  const listings = createListings();
  const descriptions = createDescriptions(listings);
  const ownWindow = (model: ModelRef): number | undefined => options.windows?.[modelName(model)];

  async function describe(given: Connection | null, model: ModelRef): Promise<ModelFacts> {
    const connection = given && !flawOf(trimmed(given)) ? trimmed(given) : null;
    const told = connection ? await descriptions.of((await WIRES[connection.api]()).wire, connection, model) : {};
    const window = ownWindow(model) ?? told.window ?? listedWindow(model) ?? windowByName(model);
    const { provider } = model;
    const isAtVendor =
      connection !== null && provider !== "local" && provider !== "tour" && isVendor(provider, connection);
    return {
      window,
      rates: prices.rates(model, provider === "openrouter" ? told.rates : undefined),
      refusal: windowRefusal(model, window),
      isServed: isAtVendor || told.id === model.id,
      callsTools: told.callsTools ?? true,
      reasons: told.reasons ?? reasonsByName(model),
      isSmall: isSmallByName(model),
    };
  }

  async function ask(
    connection: Connection,
    whole: ModelRequest,
    stream: ReplyStream & { idleMs: number },
  ): Promise<ModelOutcome> {
    const flaw = flawOf(connection);
    if (flaw) return { failure: { kind: "fatal", message: flaw } };
    const { wire } = await WIRES[connection.api]();
    const request = imageRefusals.without(connection, whole);
    const { traits, isNew } = recallTraits(connection, request.model.id);
    const call = { connection, request, traits, placeholders };
    const sentLimit = outputLimit(call);
    const reading = attempt(wire, call, stream);
    if (isNew && describesModels(connection)) lookUpInBackground(wire, call);
    try {
      const draft = await reading;
      const { model } = request;
      const window = ownWindow(model) ?? (await descriptions.windowAfterReply(connection, model));
      const tooSmall = windowRefusal(model, window);
      if (tooSmall) return { failure: { kind: "fatal", message: tooSmall } };
      const usage = completeUsage(draft, request);
      const quoted = model.provider === "openrouter" ? await descriptions.of(wire, connection, model) : {};
      // One reply without a price would leave the task's cost unknown, and its max_cost with nothing to count.
      const cost = prices.cost(model, usage, quoted.rates) ?? prices.cost(model, usage, request.rates ?? undefined);
      return { reply: { ...draft, usage, cost } };
    } catch (error) {
      stream.signal.throwIfAborted();
      const refusal = imageRefusals.learn(connection, request, error);
      if (refusal) return { failure: refusal };
      const lower = lowerOutputLimit(error, sentLimit);
      if (lower === null)
        return { failure: explainFailure(error, { connection, modelId: request.model.id, idleMs: stream.idleMs }) };
      traits.maxOutputTokens = lower;
      const message = `${request.model.id} can't write ${sentLimit} tokens at once. The next try asks for ${lower}.`;
      return { failure: { kind: "transient", message, retryAfterMs: 0, isAdjusted: true } };
    }
  }

  return {
    call: (connection, request, stream) =>
      ask(trimmed(connection), request, { signal: stream.signal, onText: (piece) => stream.onText(piece), idleMs }),
    async probe(provider, given, modelId) {
      const connection = trimmed(given);
      const flaw = flawOf(connection);
      if (flaw) throw new Problem("invalid_input", flaw);
      const { wire } = await WIRES[connection.api]();
      const stream = {
        signal: new AbortController().signal,
        onText: (): void => {},
        idleMs: Math.min(idleMs, PROBE_IDLE_MS),
      };
      const call = (request: ModelRequest): Promise<ModelOutcome> => ask(connection, request, stream);
      return probe({ provider, connection, modelId }, { wire, call, prompt: placeholders.probe });
    },
    async list(given) {
      const connection = trimmed(given);
      const flaw = flawOf(connection);
      if (flaw) return { ids: [], fault: flaw };
      const { cards, fault } = await listings.of((await WIRES[connection.api]()).wire, connection);
      return { ids: cards.map(({ id }) => id), fault };
    },
    describe,
    async warmUp() {
      await Promise.all(Object.values(WIRES).map((load) => load()));
      // Any listed model will do to load the price list.
      prices.rates({ provider: "openai", id: providerDefaults.openai.model });
    },
    rates: (model) => prices.rates(model),
  };
}
