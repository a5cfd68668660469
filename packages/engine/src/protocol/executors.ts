import { z } from "zod";
import { LoopName } from "./loop.ts";

/** Names the engine's own agent, where an outside one could stand. */
export const BUILT_IN_EXECUTOR = "builtin";

const ExecutorName = z.string().trim().min(1).max(64);

export const ExecutorChoice = z.union([ExecutorName, z.record(LoopName, ExecutorName)]);
export type ExecutorChoice = z.infer<typeof ExecutorChoice>;

/** The outside agent that works as an agent, if any. A task's word for this agent beats its file, which beats a word for all. */
export function executorOf(
  agent: { name: string; executor?: string },
  choice: ExecutorChoice = {},
): string | undefined {
  const wish =
    typeof choice === "string"
      ? (agent.executor ?? choice)
      : (new Map(Object.entries(choice)).get(agent.name) ?? agent.executor);
  const name = wish?.toLowerCase();
  return name === BUILT_IN_EXECUTOR ? undefined : name || undefined;
}
