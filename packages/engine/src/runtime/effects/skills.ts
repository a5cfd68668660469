import type { ToolContext, ToolOutcome } from "../../ports/tools.ts";
import type { FileFault, ToolInput } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";

/** The skills that the agent at work may use, the best for the task first. */
export async function offerSkills(
  _context: EffectContext,
): Promise<{ skills: { name: string; description: string }[]; faults: FileFault[] }> {
  return { skills: [], faults: [] };
}

export async function useSkill(
  _input: ToolInput<"skill">,
  _tool: ToolContext,
  _context: EffectContext,
): Promise<ToolOutcome> {
  return { result: { text: "", isError: true } };
}
