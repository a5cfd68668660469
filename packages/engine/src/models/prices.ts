import { createRequire } from "node:module";
import type * as PriceList from "@pydantic/genai-prices";
import { z } from "zod";
import { type ModelRef, modelName, providerDefaults, type Rates, type Usage } from "../protocol/index.ts";
import { parseModel } from "./providers.ts";

const MILLION = 1_000_000;
const Dollars = z.number().nonnegative();

/** US dollars per million tokens, by `provider/model`. Cached tokens cost the same as others unless stated. */
export const PriceOverrides = z.record(
  z.string(),
  z.strictObject({ input: Dollars, output: Dollars, cacheRead: Dollars.optional(), cacheWrite: Dollars.optional() }),
);
export type PriceOverrides = z.infer<typeof PriceOverrides>;

/** Newer than the price list. The cache prices are those of the 5.5 models. */
const UNLISTED: PriceOverrides = {
  "anthropic/claude-opus-5-6": { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 },
  "anthropic/claude-sonnet-5-6": { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 },
};

interface Prices {
  /** `quoted` is what the server asks today, which only the operator's own price outranks. */
  rates(model: ModelRef, quoted?: Rates): Rates | null;
  cost(model: ModelRef, usage: Usage, quoted?: Rates): number | null;
}

const require = createRequire(import.meta.url);

function lookUp({ provider, id }: ModelRef, usage: PriceList.Usage): PriceList.PriceCalculationResult {
  const providerId = provider === "tour" ? null : providerDefaults[provider].pricedAs;
  if (!providerId) return null;
  // Loaded on first use, as it takes 15 MB, and synchronously, as `rates` can't wait.
  const { calcPrice }: typeof PriceList = require("@pydantic/genai-prices");
  return calcPrice(usage, id, { providerId });
}

function listedPrice(model: ModelRef): PriceOverrides[string] | null {
  const prices = lookUp(model, {})?.model_price;
  const [input, output, cacheRead, cacheWrite] = ["input", "output", "cache_read", "cache_write"].map((kind) => {
    const price = prices?.[`${kind}_mtok`];
    return typeof price === "object" ? price.base : price;
  });
  return input === undefined || output === undefined ? null : { input, output, cacheRead, cacheWrite };
}

export function listedWindow(model: ModelRef): number | null {
  return lookUp(model, {})?.model.context_window ?? null;
}

function perToken({ input, output, cacheRead = input, cacheWrite = input }: PriceOverrides[string]): Rates {
  return {
    input: input / MILLION,
    output: output / MILLION,
    cacheRead: cacheRead / MILLION,
    cacheWrite: cacheWrite / MILLION,
  };
}

/** `ollama/x` is `local/x`. A key that names no model prices none, and must not keep a server from starting. */
function usualName(name: string): string {
  try {
    return modelName(parseModel(name));
  } catch {
    return name;
  }
}

export function createPrices(overrides: PriceOverrides = {}): Prices {
  const renamed = Object.fromEntries(Object.entries(overrides).map(([name, price]) => [usualName(name), price]));
  const own = { ...UNLISTED, ...renamed, ...overrides };
  function fixedRates(model: ModelRef, quoted: Rates | undefined): Rates | undefined {
    const price = own[modelName(model)];
    return price ? perToken(price) : quoted;
  }
  return {
    rates(model, quoted) {
      const known = fixedRates(model, quoted);
      const price = known ? null : listedPrice(model);
      return known ?? (price && perToken(price));
    },
    cost(model, { input, output, cacheRead, cacheWrite }, quoted) {
      const rates = fixedRates(model, quoted);
      if (rates) {
        return (
          input * rates.input + output * rates.output + cacheRead * rates.cacheRead + cacheWrite * rates.cacheWrite
        );
      }
      // The list knows the higher prices of long prompts, and wants the cached tokens counted in the input too.
      const counts = { cache_read_tokens: cacheRead, cache_write_tokens: cacheWrite, output_tokens: output };
      return lookUp(model, { ...counts, input_tokens: input + cacheRead + cacheWrite })?.total_price ?? null;
    },
  };
}
