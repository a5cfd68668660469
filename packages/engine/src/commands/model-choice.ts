import { parseModel } from "../models/index.ts";
import { type ModelChoice, modelName, Problem, providerDefaults, type Routing } from "../protocol/index.ts";
import { requireOneProvider } from "../routing/checks.ts";
import { choiceOf, unpricedRefusal } from "../routing/offers.ts";
import type { Installation } from "./installation.ts";

const ANTHROPIC_DEFAULT = `anthropic/${providerDefaults.anthropic.model}`;

interface ModelFields {
  model?: string;
  anthropic_key?: string;
  api_key?: string;
  routing?: Routing;
  /** The keyring's id for the key that the task has had so far. */
  heldKey?: string | null;
}

const preferenceKey = (owner: string): string => `default-model:${owner}`;

async function isConnected({ keychain }: Installation, owner: string, model: string): Promise<boolean> {
  const wanted = parseModel(model).provider;
  return (await keychain.providers(owner)).some(({ provider }) => provider === wanted);
}

/** The user's own choice, which counts only while its provider is connected. */
export async function preferredModel(installation: Installation, owner: string): Promise<string | null> {
  const model = await installation.store.settings.get(preferenceKey(owner));
  return model && (await isConnected(installation, owner, model)) ? model : null;
}

export async function preferModel(installation: Installation, owner: string, model: string | null): Promise<void> {
  if (model && !(await isConnected(installation, owner, model))) {
    throw new Problem(
      "invalid_input",
      `Connect ${parseModel(model).provider} first, or choose another provider's model.`,
    );
  }
  await installation.store.settings.set(preferenceKey(owner), model ? modelName(parseModel(model)) : "");
}

export async function defaultModel(installation: Installation, owner: string): Promise<string | null> {
  const named = (await preferredModel(installation, owner)) ?? installation.defaultModel;
  return named ?? (await installation.keychain.providers(owner)).find(({ model }) => model)?.model ?? null;
}

async function nameFor(installation: Installation, owner: string, wish: ModelFields): Promise<string> {
  if (wish.model) return wish.model;
  const usual = (await defaultModel(installation, owner)) ?? ANTHROPIC_DEFAULT;
  const hasOnlyAnthropicKey = wish.anthropic_key !== undefined && wish.api_key === undefined;
  return hasOnlyAnthropicKey && parseModel(usual).provider !== "anthropic" ? ANTHROPIC_DEFAULT : usual;
}

/** The model that a request asks for. A key that it brings for that model goes into the keyring. */
export async function chooseModel(installation: Installation, owner: string, wish: ModelFields): Promise<ModelChoice> {
  const ref = parseModel(await nameFor(installation, owner, wish));
  const key = ref.provider === "anthropic" ? (wish.anthropic_key ?? wish.api_key) : wish.api_key;
  if (key === undefined && wish.anthropic_key !== undefined) {
    throw new Problem(
      "invalid_input",
      `anthropic_key goes only to Anthropic, and the model is ${modelName(ref)}. Send that provider's key as api_key.`,
    );
  }
  if (key !== undefined) requireOneProvider(ref, wish.routing);
  const { keychain, models } = installation;
  const ownKey = key === undefined ? (wish.heldKey ?? null) : keychain.hold({ owner, provider: ref.provider, key });
  // A key that can't be found just now is for the task to wait for.
  const connection = await keychain.connectionFor({ owner, model: { ref, rates: null, ownKey } }).catch(() => null);
  const facts = await models.describe(connection && "url" in connection ? connection : null, ref);
  if (facts.refusal) throw new Problem("invalid_input", facts.refusal);
  return choiceOf(ref, facts, ownKey);
}

export function requirePrice({ ref, rates }: ModelChoice, maxCost: number | undefined): void {
  if (maxCost !== undefined && !rates) throw new Problem("invalid_input", unpricedRefusal(ref));
}
