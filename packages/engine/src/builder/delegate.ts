import { currentModel, required } from "../core/state.ts";
import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { failure, success } from "../tools/results.ts";
import { askAsides } from "./asides.ts";

/** Their tokens are no part of the agent's own limit. */
const MOST_IN_A_VISIT = 18;
const RESULT_CHARACTERS = 45_000;

export async function delegate(
  { tasks }: ToolInput<"delegate">,
  tool: ToolContext,
  context: EffectContext,
): Promise<ToolOutcome> {
  const { state } = context;
  if (required(state.visit, "visit").asides.size >= MOST_IN_A_VISIT)
    return failure(tool, "delegate_spent", { most: MOST_IN_A_VISIT });
  const system = tool.note("sub_agent");
  const texts = await askAsides(
    context,
    tasks.map((task) => ({ ...task, system })),
    currentModel(state),
  );
  const room = Math.floor(Math.min(RESULT_CHARACTERS, tool.resultCharacters) / tasks.length);
  const answers = tasks.map(({ name }, place) => ({ name, text: texts[place]?.slice(0, room) }));
  return success(tool.note("delegate_answers", { answers }));
}
