import type { Card, CardLimit, PlanStep } from "../../protocol/index.ts";

export function limitOf({ constraints }: Card, name: CardLimit): number {
  const limit = constraints.find((constraint) => constraint.startsWith(`${name}:`));
  return limit ? Number(limit.slice(name.length + 1)) : Number.POSITIVE_INFINITY;
}

function names({ type, capabilities, languages, specialties }: Card, capability: string): boolean {
  return [type, ...capabilities, ...languages, ...specialties].some(
    (own) => own.toLowerCase() === capability.toLowerCase(),
  );
}

/** Why a card can't take a unit, if it can't. */
export function misfit(card: Card, { requires = [], files, contextSize = 0 }: PlanStep): string | null {
  const lacking = card.capabilities.includes("*") ? [] : requires.filter((capability) => !names(card, capability));
  if (lacking.length > 0) return `${card.name} lacks ${lacking.join(", ")}`;
  const mostFiles = limitOf(card, "max_files");
  if (files.length > mostFiles) return `${card.name} takes at most ${mostFiles} files`;
  return contextSize > (card.contextSize ?? contextSize) ? `${card.name} holds only ${card.contextSize} tokens` : null;
}

/**
 * The cards that can take a unit, the best first: the one that it asks for, then by the required capabilities that a
 * card names rather than covers with `*`, then by the preferred ones, then as the team lists them.
 */
export function cardsFor(cards: Card[], step: PlanStep): Card[] {
  const lead = (a: Card, b: Card, wanted: string[] = []): number =>
    wanted.reduce((sum, capability) => sum + Number(names(b, capability)) - Number(names(a, capability)), 0);
  const isAsked = ({ name }: Card): number => Number(name === step.agent?.toLowerCase());
  return cards
    .filter((card) => !misfit(card, step))
    .sort((a, b) => isAsked(b) - isAsked(a) || lead(a, b, step.requires) || lead(a, b, step.prefers));
}
