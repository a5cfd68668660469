import { z } from "zod";

export type ModelApi = "messages" | "responses" | "chat";

interface ProviderDefaults {
  label: string;
  /** Its id in the price list. */
  pricedAs: string | null;
  url: string | null;
  api: ModelApi;
  model: string | null;
  /** The others that a policy may choose. None costs more than the default. */
  siblings: readonly string[];
  needsKey: boolean;
}

/** A provider's prefix, its two settings and its place in the form for keys all follow from its row. */
export const providerDefaults = {
  anthropic: {
    label: "Anthropic",
    pricedAs: "anthropic",
    url: "https://api.anthropic.com",
    api: "messages",
    model: "claude-sonnet-5-6",
    siblings: ["claude-haiku-5-5"],
    needsKey: true,
  },
  // The newest of its line with a known price, without which a limit in dollars can't hold.
  openai: {
    label: "OpenAI",
    pricedAs: "openai",
    url: "https://api.openai.com/v1",
    api: "responses",
    model: "gpt-5.6-sol",
    siblings: ["gpt-5.6-terra", "gpt-5.6-luna"],
    needsKey: true,
  },
  mistral: {
    label: "Mistral",
    pricedAs: "mistral",
    url: "https://api.mistral.ai/v1",
    api: "chat",
    model: "mistral-medium-latest",
    siblings: ["mistral-small-latest"],
    needsKey: true,
  },
  xai: {
    label: "xAI",
    pricedAs: "x-ai",
    url: "https://api.x.ai/v1",
    api: "chat",
    model: "grok-4.7",
    siblings: [],
    needsKey: true,
  },
  openrouter: {
    label: "OpenRouter",
    pricedAs: "openrouter",
    url: "https://openrouter.ai/api/v1",
    api: "chat",
    model: "anthropic/claude-sonnet-5.5",
    siblings: ["anthropic/claude-haiku-5.5"],
    needsKey: true,
  },
  gemini: {
    label: "Gemini",
    pricedAs: "google",
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
    api: "chat",
    model: "gemini-3.8-flash",
    siblings: ["gemini-3.5-flash-lite"],
    needsKey: true,
  },
  local: {
    label: "Local model",
    pricedAs: null,
    url: null,
    api: "chat",
    model: null,
    siblings: [],
    needsKey: false,
  },
} as const satisfies Record<string, ProviderDefaults>;

export type ConnectableProvider = keyof typeof providerDefaults;
export const ConnectableProvider = z.enum(Object.keys(providerDefaults) as ConnectableProvider[]);

export const Provider = z.enum([...ConnectableProvider.options, "tour"]);
export type Provider = z.infer<typeof Provider>;
