import { z } from "zod";
import type { Rates } from "../protocol/index.ts";
import { ifValid } from "./json.ts";

/** What a server says of one model. It may say nothing but the name. */
export interface ModelCard {
  id: string;
  window?: number;
  callsTools?: boolean;
  reasons?: boolean;
  rates?: Rates;
}

const Tokens = ifValid(z.int().positive());
/** In dollars a token, as text. A price that depends on the request is given as -1. */
const Price = z.string().min(1).transform(Number).pipe(z.number().nonnegative());

const Pricing = z
  .object({ prompt: Price, completion: Price, input_cache_read: ifValid(Price), input_cache_write: ifValid(Price) })
  .transform(({ prompt, completion, input_cache_read = prompt, input_cache_write = prompt }) => ({
    input: prompt,
    output: completion,
    cacheRead: input_cache_read,
    cacheWrite: input_cache_write,
  }));

export const ModelCard = z
  .object({
    id: z.string(),
    // Anthropic, Mistral, vLLM and llama.cpp, in that order. The last one's `n_ctx_train` is not what it serves.
    max_input_tokens: Tokens,
    max_context_length: Tokens,
    max_model_len: Tokens,
    meta: ifValid(z.object({ n_ctx: Tokens })),
    capabilities: ifValid(
      z.object({
        function_calling: ifValid(z.boolean()),
        thinking: ifValid(z.object({ supported: z.boolean() })),
      }),
    ),
    // OpenRouter.
    context_length: Tokens,
    supported_parameters: ifValid(z.array(z.string())),
    pricing: ifValid(Pricing),
  })
  .transform(
    (card): ModelCard => ({
      // Gemini lists its models under a prefix that its requests and prices do without.
      id: card.id.replace(/^models\/(?=gem(ini|ma)-)/, ""),
      window:
        card.meta?.n_ctx ??
        card.max_model_len ??
        card.max_input_tokens ??
        card.max_context_length ??
        card.context_length,
      callsTools: card.capabilities?.function_calling ?? card.supported_parameters?.includes("tools"),
      reasons: card.capabilities?.thinking?.supported ?? card.supported_parameters?.includes("reasoning"),
      rates: card.pricing,
    }),
  );
