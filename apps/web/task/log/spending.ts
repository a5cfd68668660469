import { nameOfAgent, type RunState, totalTokens } from "@proofloop/engine/core";
import type { RunEvent } from "@proofloop/engine/protocol";

/** What each agent's replies and summaries have taken. `cost` is null once one's price was unknown. */
export type Spending = ReadonlyMap<string, { tokens: number; cost: number | null }>;

export const NO_SPENDING: Spending = new Map();

export function foldSpending(spending: Spending, event: RunEvent, before: RunState): Spending {
  if (event.type !== "model_replied" && event.type !== "conversation_summarised" && event.type !== "executor_answered")
    return spending;
  const agent = nameOfAgent(before);
  if (agent === null) return spending;
  const { tokens, cost } = spending.get(agent) ?? { tokens: 0, cost: 0 };
  const charge = event.type === "model_replied" ? event.reply : event;
  return new Map(spending).set(agent, {
    tokens: tokens + totalTokens(charge.usage),
    cost: cost === null || charge.cost === null ? null : cost + charge.cost,
  });
}
