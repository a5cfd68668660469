import type { ModelFacts } from "../ports/models.ts";
import { type ModelChoice, type ModelRef, modelName } from "../protocol/index.ts";
import type { Parts } from "../runtime/parts.ts";
import type { Endpoint } from "./health.ts";

/** What bounds a task's models. */
export interface Terms {
  owner: string;
  model: ModelChoice;
  maxCost: number | undefined;
}

/** A model that the task may use, and that can do the work. */
export interface Offer {
  name: string;
  choice: ModelChoice;
  facts: ModelFacts;
  endpoint: Endpoint;
}

export interface Refusal {
  name: string;
  /** For a person. */
  reason: string;
}

export type OfferParts = Pick<Parts, "keychain" | "models">;

export function choiceOf(ref: ModelRef, { rates, window }: ModelFacts, ownKey: string | null): ModelChoice {
  return { ref, rates, ownKey, ...(window !== null && { window }) };
}

export function unpricedRefusal(ref: ModelRef): string {
  return `max_cost can't be kept to, because ${modelName(ref)} has no known price. Use budget_limit, which counts tokens, or give its price in PROOFLOOP_PRICES.`;
}

export function foreignRefusal(ref: ModelRef, own: ModelRef): string {
  return `${modelName(ref)} can't be used: this task came with its own ${own.provider} key, and uses no other.`;
}

/** Every model that routing gives a task has passed here, whoever named it. */
export async function offerOf({ keychain, models }: OfferParts, terms: Terms, ref: ModelRef): Promise<Offer | Refusal> {
  const name = modelName(ref);
  const { ownKey, ref: own } = terms.model;
  if (ownKey && ref.provider !== own.provider) return { name, reason: foreignRefusal(ref, own) };
  const connection = await keychain.connectionFor({ owner: terms.owner, model: { ref, rates: null, ownKey } });
  if ("missing" in connection) return { name, reason: `${name} can't be used until ${ref.provider} is connected.` };
  const told = await models.describe(connection, ref);
  // A server that fails to answer just now takes back nothing that it said when the task began.
  const known = name === modelName(own) ? terms.model : null;
  const facts = { ...told, rates: told.rates ?? known?.rates ?? null, window: told.window ?? known?.window ?? null };
  if (facts.refusal) return { name, reason: facts.refusal };
  if (terms.maxCost !== undefined && !facts.rates) return { name, reason: unpricedRefusal(ref) };
  return { name, choice: choiceOf(ref, facts, ownKey), facts, endpoint: { connection, id: ref.id } };
}

export function isOffer(verdict: Offer | Refusal): verdict is Offer {
  return "choice" in verdict;
}
