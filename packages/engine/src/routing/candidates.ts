import { parseModel } from "../models/index.ts";
import { readConfig } from "../proof/config.ts";
import { type ModelRef, modelName, providerDefaults } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import type { Parts } from "../runtime/parts.ts";
import { isOffer, type Offer, offerOf, type Refusal, type Terms } from "./offers.ts";
import { classesOf, ranked } from "./policies.ts";
import { type Wishes, wishesOf } from "./wishes.ts";

export interface Candidates {
  /** The best first. A model that was asked for by name and can't be used stands in its place as a refusal. */
  preferred: (Offer | Refusal)[];
  /** Asked for only when the preferred ones fail, since it means asking other providers. */
  spares(): Promise<Offer[]>;
  /** False when the settings forbid falling back. */
  mayMove: boolean;
}

function offersOf(parts: Parts, terms: Terms, refs: ModelRef[]): Promise<(Offer | Refusal)[]> {
  const distinct = new Map(refs.map((ref) => [modelName(ref), ref]));
  return Promise.all([...distinct.values()].map((ref) => offerOf(parts, terms, ref)));
}

/** Each connected provider's default model. */
async function usualModels({ keychain }: Parts, { owner }: Terms): Promise<ModelRef[]> {
  return (await keychain.providers(owner)).flatMap(({ model }) => (model ? parseModel(model) : []));
}

/** A policy looks at a few models a provider. The cheapest of all that are on sale could not finish a task. */
async function classMembers(parts: Parts, terms: Terms, { modelClass }: Wishes): Promise<Offer[]> {
  const usual = [terms.model.ref, ...(await usualModels(parts, terms))];
  const siblings = usual.flatMap(({ provider }) =>
    provider === "tour" ? [] : providerDefaults[provider].siblings.map((id) => ({ provider, id })),
  );
  const offers = (await offersOf(parts, terms, [...usual, ...siblings])).filter(isOffer);
  const isServed = ({ name, facts }: Offer): boolean => facts.isServed || usual.some((ref) => modelName(ref) === name);
  return offers.filter((offer) => isServed(offer) && classesOf(offer.facts).includes(modelClass));
}

async function defaultSpares(parts: Parts, terms: Terms, { policy }: Wishes): Promise<ModelRef[]> {
  const { provider } = terms.model.ref;
  // A local model may have been chosen so that the code stays on the machine.
  if (provider === "local" && policy === "fallback") return [];
  return (await usualModels(parts, terms)).filter((ref) => ref.provider !== provider);
}

/** The models for a conversation of the agent at work. */
export async function candidatesFor({ state, parts, resources }: EffectContext): Promise<Candidates> {
  const terms = { owner: state.owner, model: state.model, maxCost: state.options.max_cost };
  const repository = (await readConfig(await resources.project(state))).models ?? {};
  const wishes = wishesOf(state, { repository, operator: parts.routing.settings });
  const { policy, named, fallbacks } = wishes;
  const unnamed = async (): Promise<Offer[]> => (policy === "fallback" ? [] : classMembers(parts, terms, wishes));
  const members = named ? await offersOf(parts, terms, named) : await unnamed();

  const offers = members.filter(isOffer);
  const best = ranked(policy, offers, ({ choice, endpoint }) => ({
    rates: choice.rates,
    latencyMs: parts.routing.health.latencyMs(endpoint),
  }));
  // Only a list that is taken in its order has a first choice to miss.
  const inOrder = policy === "fallback" || offers.length === 0 ? members : best;
  const hasOwn = inOrder.some(({ name }) => name === modelName(state.model.ref));
  return {
    preferred: hasOwn ? inOrder : [...inOrder, await offerOf(parts, terms, state.model.ref)],
    async spares() {
      const spares = await offersOf(parts, terms, fallbacks ?? (await defaultSpares(parts, terms, wishes)));
      return spares.filter(isOffer).filter(({ facts }) => facts.callsTools);
    },
    mayMove: fallbacks?.length !== 0,
  };
}

/** The first that is not known to be down, and that the conversation has not just left. */
export async function firstWorking(
  { routing }: Parts,
  { preferred, spares }: Candidates,
  left: string[] = [],
): Promise<Offer | undefined> {
  const works = ({ name, endpoint }: Offer): boolean => !left.includes(name) && !routing.health.isDown(endpoint);
  return preferred.filter(isOffer).find(works) ?? (await spares()).find(works);
}
