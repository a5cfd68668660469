import type { Connection } from "../ports/models.ts";
import { ConnectableProvider, type ModelRef, modelName, Problem, providerDefaults } from "../protocol/index.ts";

const PREFIXES = new Map<string, ConnectableProvider>([
  ...ConnectableProvider.options.map((provider) => [provider, provider] as const),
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
export function isVendor(provider: Exclude<ConnectableProvider, "local">, { url }: Connection): boolean {
  return new URL(url).origin === new URL(providerDefaults[provider].url).origin;
}
