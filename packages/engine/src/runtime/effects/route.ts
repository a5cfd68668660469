import { currentModel } from "../../core/state.ts";
import { isScripted, type ModelChoice, modelName, Problem } from "../../protocol/index.ts";
import { candidatesFor, firstWorking } from "../../routing/candidates.ts";
import { justLeft } from "../../routing/fallback.ts";
import { isOffer } from "../../routing/offers.ts";
import type { EffectContext } from "../effect-context.ts";

/** The model for a new conversation of the agent at work. */
export async function routeConversation(context: EffectContext): Promise<ModelChoice> {
  const { state, parts } = context;
  if (isScripted(state.model.ref)) return state.model;
  // A task whose key is missing waits for it, and is given no other.
  if ("missing" in (await parts.keychain.connectionFor(state))) return state.model;
  // The summary was made to fit the model that it has just moved to.
  const left = typeof state.visit?.summary === "string" ? justLeft(state) : [];
  if (left.length > 0) return { ...currentModel(state), detour: { left, replies: 0 } };

  const candidates = await candidatesFor(context);
  const { preferred, mayMove } = candidates;
  const first = preferred.find(isOffer);
  const refusals = preferred
    .slice(0, first && preferred.indexOf(first))
    .flatMap((each) => (isOffer(each) ? [] : each.reason));
  if (!first) throw new Problem("provider_error", refusals.join(" "));
  const { choice } = (mayMove && (await firstWorking(parts, candidates))) || first;
  const isAvoiding = modelName(choice.ref) !== first.name;
  const notice = [...refusals, ...(isAvoiding ? [`${first.name} has just been failing.`] : [])].join(" ");
  return notice ? { ...choice, notice } : choice;
}
