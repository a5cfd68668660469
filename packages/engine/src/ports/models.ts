import type { Effort, Entry, ModelApi, ModelRef, Provider, Rates, Reply, ToolOffer } from "../protocol/index.ts";

/** Where a provider is reached. Always explicit, so that no SDK picks up the shell's own key. */
export interface Connection {
  url: string;
  /** Null for a server that needs none. */
  key: string | null;
  api: ModelApi;
  /** True for an address that a user supplied and the operator has not listed. */
  publicOnly?: boolean;
}

export interface ModelRequest {
  model: ModelRef;
  system: string;
  tools: readonly ToolOffer[];
  entries: readonly Entry[];
  /** The entries' images in base 64, by blob. One that is absent goes as a note. */
  images?: ReadonlyMap<string, string>;
  /** The adapter lowers this to what the model allows. */
  maxOutputTokens: number;
  effort: Effort | null;
  /** The same for every request of one conversation. */
  cacheKey: string;
  /** The price that the conversation began with, for when none can be found now. */
  rates?: Rates | null;
}

export interface ReplyStream {
  signal: AbortSignal;
  onText(piece: string): void;
}

export type ModelFailure =
  /** Worth another try: an overload, a rate limit, a broken or silent stream. `isAdjusted` if the request was at fault, and the next will differ. */
  | { kind: "transient"; message: string; retryAfterMs: number | null; isAdjusted?: true }
  /** The provider no longer accepts the conversation's reasoning blocks. */
  | { kind: "stale_reasoning"; message: string }
  | { kind: "too_long"; message: string; window?: number }
  /** A wrong key, an unknown model, a spent quota. `isExhausted` if only time or money is lacking: time, with `retryAfterMs`. */
  | { kind: "fatal"; message: string; isExhausted?: true; retryAfterMs?: number };

/** A failure's message is for a person: it names the cause and the fix, and never holds the key. */
export type ModelOutcome = { reply: Reply } | { failure: ModelFailure };

interface ModelListing {
  ids: string[];
  /** Why there is no list, for a person. */
  fault: string | null;
}

export interface ModelFacts {
  /** The tokens that a request and its answer may hold together. Null when nobody has told. */
  window: number | null;
  rates: Rates | null;
  /** Why no task may use it, for a person. */
  refusal: string | null;
  /** False where it may be missing: on a gateway that doesn't list it. */
  isServed: boolean;
  callsTools: boolean;
  reasons: boolean;
  isSmall: boolean;
}

export interface Models {
  /** One attempt, never retried here. Rejects only when the signal aborts. */
  call(connection: Connection, request: ModelRequest, stream: ReplyStream): Promise<ModelOutcome>;
  /**
   * Tries a connection as cheaply as the provider allows, and lists its models where it can.
   * Throws `invalid_input` when the connection, or the named model, doesn't work.
   */
  probe(provider: Provider, connection: Connection, modelId: string | null): Promise<{ models: string[] }>;
  /** The models that a server offers for conversations. It calls none, and remembers the answer for a while. */
  list(connection: Connection): Promise<ModelListing>;
  /** From the operator, else the server, the price list or the name. It never rejects, and waits only briefly. */
  describe(connection: Connection | null, model: ModelRef): Promise<ModelFacts>;
  /** Loads what the first call would otherwise wait for. */
  warmUp(): Promise<void>;
  rates(model: ModelRef): Rates | null;
}
