import type { ModelChoice } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";

/** The model for a new conversation of the agent at work. */
export async function routeConversation({ state }: EffectContext): Promise<ModelChoice> {
  return state.model;
}
