import type { Connection } from "../ports/models.ts";
import { type ModelRef, modelName, Problem, type Provider } from "../protocol/index.ts";

type ServedProvider = Exclude<Provider, "tour">;

interface ProviderDefaults {
  url: string | null;
  api: Connection["api"];
  model: string | null;
  /** The others that a policy may choose. None costs more than the default. */
  siblings: readonly string[];
  needsKey: boolean;
}

export const providerDefaults = {
  anthropic: {
    url: "https://api.anthropic.com",
    api: "messages",
    model: "claude-sonnet-5-6",
    siblings: ["claude-haiku-5-5"],
    needsKey: true,
  },
  // The newest of its line with a known price, without which a limit in dollars can't hold.
  openai: {
    url: "https://api.openai.com/v1",
    api: "responses",
    model: "gpt-5.6-sol",
    siblings: ["gpt-5.6-terra", "gpt-5.6-luna"],
    needsKey: true,
  },
  mistral: {
    url: "https://api.mistral.ai/v1",
    api: "chat",
    model: "mistral-medium-latest",
    siblings: ["mistral-small-latest"],
    needsKey: true,
  },
  xai: { url: "https://api.x.ai/v1", api: "chat", model: "grok-4.7", siblings: [], needsKey: true },
  openrouter: {
    url: "https://openrouter.ai/api/v1",
    api: "chat",
    model: "anthropic/claude-sonnet-5.5",
    siblings: ["anthropic/claude-haiku-5.5"],
    needsKey: true,
  },
  gemini: {
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
    api: "chat",
    model: "gemini-3.8-flash",
    siblings: ["gemini-3.5-flash-lite"],
    needsKey: true,
  },
  local: { url: null, api: "chat", model: null, siblings: [], needsKey: false },
} as const satisfies Record<ServedProvider, ProviderDefaults>;

const PREFIXES = new Map<string, ServedProvider>([
  ["anthropic", "anthropic"],
  ["openai", "openai"],
  ["mistral", "mistral"],
  ["xai", "xai"],
  ["openrouter", "openrouter"],
  ["gemini", "gemini"],
  ["local", "local"],
  ["ollama", "local"],
  ["llamacpp", "local"],
]);

const NICKNAMES = new Map([
  ["opus", "claude-opus-5-6"],
  ["sonnet", "claude-sonnet-5-6"],
  ["haiku", "claude-haiku-5-5"],
]);

const LONGEST_NAME = 300;

export function parseModel(name: string): ModelRef {
  const text = NICKNAMES.get(name.trim().toLowerCase()) ?? name.trim();
  if (text.length > LONGEST_NAME || /[\p{Cc}\p{Cs}]/u.test(text)) {
    throw new Problem("invalid_input", `A model's name is one line of at most ${LONGEST_NAME} characters.`);
  }
  if (/^claude-[^/\s]+$/i.test(text)) return { provider: "anthropic", id: text.toLowerCase() };

  const [prefix = "", ...rest] = text.split("/");
  const provider = PREFIXES.get(prefix.toLowerCase());
  const id = rest.join("/").trim();
  if (provider && id) return { provider, id };
  throw new Problem(
    "invalid_input",
    `"${text}" names no model. Write provider/model, such as anthropic/${providerDefaults.anthropic.model}. ` +
      `The providers are ${[...PREFIXES.keys()].join(", ")}.`,
  );
}

/** Settings by a model's name, under the name that the engine knows it by: `ollama/x` is `local/x`. */
export function byModelName<Value>(settings: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [modelName(parseModel(name)), value]));
}

/** Fields that a gateway may not know go only to the vendor's own server. */
export function isVendor(provider: Exclude<ServedProvider, "local">, { url }: Connection): boolean {
  return new URL(url).origin === new URL(providerDefaults[provider].url).origin;
}
