import { currentModel } from "../core/state.ts";
import { parseModel } from "../models/index.ts";
import type { ModelFailure } from "../ports/models.ts";
import type { ModelChoice } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";

/** One error may be a blip, and moving costs the conversation its cache. */
const TRIES_BEFORE_MOVING = 3;

/** The model that the conversation should go on with after a failed call. Null to stay with the one it has. */
export async function fallbackFor(
  { state, parts }: EffectContext,
  { failure, attempt }: { failure: ModelFailure; attempt: number },
): Promise<ModelChoice | null> {
  const current = currentModel(state).ref;
  if (failure.kind !== "transient" || attempt < TRIES_BEFORE_MOVING) return null;
  if (state.model.ownKey || state.options.model || current.provider !== state.model.ref.provider) return null;
  const providers = await parts.keychain.providers(state.owner);
  const name = providers.find(({ provider, model }) => model && provider !== current.provider)?.model;
  if (!name) return null;
  const ref = parseModel(name);
  const rates = parts.models.rates(ref);
  return rates || state.options.max_cost === undefined ? { ref, rates, ownKey: null } : null;
}
