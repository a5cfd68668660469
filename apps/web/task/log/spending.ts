import { currentStep, type RunState, totalTokens } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";

/** What each agent's replies have taken. `cost` is null once one's price was unknown. */
export type Spending = ReadonlyMap<string, { tokens: number; cost: number | null }>;

export const NO_SPENDING: Spending = new Map();

export function foldSpending(spending: Spending, event: RunEvent, before: RunState): Spending {
  if (event.type !== "model_replied") return spending;
  const step = currentStep(before);
  if (!step || !("agent" in step)) return spending;
  const { tokens, cost } = spending.get(step.agent) ?? { tokens: 0, cost: 0 };
  const { reply } = event;
  return new Map(spending).set(step.agent, {
    tokens: tokens + totalTokens(reply.usage),
    cost: cost === null || reply.cost === null ? null : cost + reply.cost,
  });
}
