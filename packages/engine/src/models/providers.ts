import type { Connection } from "../ports/models.ts";
import { type ModelRef, Problem, type Provider } from "../protocol/index.ts";

type ServedProvider = Exclude<Provider, "tour">;

interface ProviderDefaults {
  url: string | null;
  api: Connection["api"];
  model: string | null;
  needsKey: boolean;
}

export const providerDefaults = {
  anthropic: { url: "https://api.anthropic.com", api: "messages", model: "claude-sonnet-5-6", needsKey: true },
  // The newest of its line with a known price, without which a limit in dollars can't hold.
  openai: { url: "https://api.openai.com/v1", api: "responses", model: "gpt-5.6-sol", needsKey: true },
  mistral: { url: "https://api.mistral.ai/v1", api: "chat", model: "mistral-medium-latest", needsKey: true },
  xai: { url: "https://api.x.ai/v1", api: "chat", model: "grok-4.7", needsKey: true },
  local: { url: null, api: "chat", model: null, needsKey: false },
} as const satisfies Record<ServedProvider, ProviderDefaults>;

const PREFIXES = new Map<string, ServedProvider>([
  ["anthropic", "anthropic"],
  ["openai", "openai"],
  ["mistral", "mistral"],
  ["xai", "xai"],
  ["local", "local"],
  ["ollama", "local"],
  ["llamacpp", "local"],
]);

const LONGEST_NAME = 300;

export function parseModel(name: string): ModelRef {
  const text = name.trim();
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

/** Fields that a gateway may not know go only to the vendor's own server. */
export function isVendor(provider: Exclude<ServedProvider, "local">, { url }: Connection): boolean {
  return new URL(url).origin === new URL(providerDefaults[provider].url).origin;
}
