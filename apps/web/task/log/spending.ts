import { nameOfAgent, type RunState, totalTokens } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";

/** What each agent's replies and summaries have taken. `cost` is null once one's price was unknown. */
export type Spending = ReadonlyMap<string, { tokens: number; cost: number | null }>;

export const NO_SPENDING: Spending = new Map();

export function foldSpending(spending: Spending, event: RunEvent, before: RunState): Spending {
  const charge = event.type === "model_replied" ? event.reply : "usage" in event ? event : null;
  const agent = charge && (nameOfAgent(before) ?? (event.type === "aside_answered" ? "engine" : null));
  if (!charge || agent === null) return spending;
  const { tokens, cost } = spending.get(agent) ?? { tokens: 0, cost: 0 };
  return new Map(spending).set(agent, {
    tokens: tokens + totalTokens(charge.usage),
    cost: cost === null || charge.cost === null ? null : cost + charge.cost,
  });
}
