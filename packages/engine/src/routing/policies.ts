import type { ModelFacts } from "../ports/models.ts";
import type { ModelClass, Rates, RoutingPolicy } from "../protocol/index.ts";

/** One turn in the middle of a conversation, in tokens. Most of an agent's input is read from the cache. */
const USUAL_TURN = { cached: 30_000, added: 2000, output: 500 };

interface Standing {
  rates: Rates | null;
  latencyMs: number | null;
}

export function classesOf({ callsTools, reasons, isSmall }: ModelFacts): ModelClass[] {
  if (!callsTools) return [];
  if (isSmall) return ["fast"];
  return reasons ? ["thinking", "coding"] : ["coding"];
}

function turnCost(rates: Rates | null): number {
  if (!rates) return Number.POSITIVE_INFINITY;
  const { cached, added, output } = USUAL_TURN;
  return cached * rates.cacheRead + added * Math.max(rates.input, rates.cacheWrite) + output * rates.output;
}

/** Lower is better. Later figures settle ties. */
function scoreOf(policy: RoutingPolicy, { rates, latencyMs }: Standing, bestMs: number): number[] {
  const cost = turnCost(rates);
  switch (policy) {
    case "fallback":
      return [];
    case "cheapest":
      return [cost];
    case "fastest":
      // A model that has not been measured goes first, or it never would be.
      return [latencyMs ?? 0, cost];
    case "balanced":
      // A product, so that half the price is worth exactly twice the wait.
      return [cost * (latencyMs ?? bestMs), latencyMs ?? 0];
  }
}

/** The best first. Equals keep their order. */
export function ranked<Model>(policy: RoutingPolicy, models: Model[], standingOf: (model: Model) => Standing): Model[] {
  const measured = models.flatMap((model) => standingOf(model).latencyMs ?? []);
  const bestMs = measured.length > 0 ? Math.min(...measured) : 1;
  const scored = models.map((model) => ({ model, score: scoreOf(policy, standingOf(model), bestMs) }));
  const compare = (a: number[], b: number[]): number =>
    a.map((figure, place) => figure - (b[place] ?? 0)).find(Boolean) ?? 0;
  return scored.sort((a, b) => compare(a.score, b.score)).map(({ model }) => model);
}
