import type { User } from "../engine.ts";
import { parseModel, providerDefaults } from "../models/index.ts";
import { type ModelChoice, modelName, Problem } from "../protocol/index.ts";
import type { Installation } from "./installation.ts";

const ANTHROPIC_DEFAULT = `anthropic/${providerDefaults.anthropic.model}`;

interface ModelWish {
  model?: string;
  anthropic_key?: string;
  api_key?: string;
}

export async function defaultModel({ defaultModel, keychain }: Installation, user: User): Promise<string | null> {
  return defaultModel ?? (await keychain.providers(user.id)).find(({ model }) => model)?.model ?? null;
}

async function nameFor(installation: Installation, user: User, wish: ModelWish): Promise<string> {
  if (wish.model) return wish.model;
  const usual = (await defaultModel(installation, user)) ?? ANTHROPIC_DEFAULT;
  const hasOnlyAnthropicKey = wish.anthropic_key !== undefined && wish.api_key === undefined;
  return hasOnlyAnthropicKey && parseModel(usual).provider !== "anthropic" ? ANTHROPIC_DEFAULT : usual;
}

/** The model that a request asks for, and the key that it brings for that model's provider. */
export async function chooseModel(
  installation: Installation,
  user: User,
  wish: ModelWish,
): Promise<{ model: ModelChoice; key: string | undefined }> {
  const ref = parseModel(await nameFor(installation, user, wish));
  const key = ref.provider === "anthropic" ? (wish.anthropic_key ?? wish.api_key) : wish.api_key;
  if (key === undefined && wish.anthropic_key !== undefined) {
    throw new Problem(
      "invalid_input",
      `anthropic_key goes only to Anthropic, and the model is ${modelName(ref)}. Send that provider's key as api_key.`,
    );
  }
  return { model: { ref, rates: installation.models.rates(ref), ownKey: key !== undefined }, key };
}

export function requirePrice({ ref, rates }: ModelChoice, maxCost: number | undefined): void {
  if (maxCost === undefined || rates) return;
  throw new Problem(
    "invalid_input",
    `max_cost can't be kept to, because ${modelName(ref)} has no known price. Use budget_limit, which counts tokens, or give its price in PROOFLOOP_PRICES.`,
  );
}
