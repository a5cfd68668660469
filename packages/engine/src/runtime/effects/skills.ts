import { currentAgent, type RunState } from "../../core/state.ts";
import { libraryOf } from "../../library/source.ts";
import type { ToolContext, ToolOutcome } from "../../ports/tools.ts";
import type { FileFault, ToolInput } from "../../protocol/index.ts";
import { type Asker, bestSkills } from "../../skills/offer.ts";
import { loadSkills } from "../../skills/registry.ts";
import { runSkill } from "../../skills/use.ts";
import type { EffectContext } from "../effect-context.ts";

function askerIn(state: RunState): Asker {
  const said = [...state.messages.map(({ text }) => text), ...state.answers.map(({ answer }) => answer)];
  return { agent: currentAgent(state), request: [state.options.task, ...said].join("\n") };
}

async function skillsFor({ state, parts, resources }: EffectContext): ReturnType<typeof loadSkills> {
  return loadSkills(parts.home, await resources.project(state), await libraryOf(parts.store.library, state.owner));
}

/** The skills that the agent at work may use, the best for the task first. */
export async function offerSkills(
  context: EffectContext,
): Promise<{ skills: { name: string; description: string }[]; faults: FileFault[] }> {
  const { skills, faults } = await skillsFor(context);
  const asker = askerIn(context.state);
  return { skills: bestSkills(skills, asker, asker.request), faults };
}

export async function useSkill(
  { name, input = "" }: ToolInput<"skill">,
  tool: ToolContext,
  context: EffectContext,
): Promise<ToolOutcome> {
  const { state, parts, resources } = context;
  const project = await resources.project(state);
  const { skills } = await skillsFor(context);
  const scene = { input: input.trim(), tool, state, project, github: parts.github, keys: parts.keychain.allKeys() };
  return runSkill(name, skills, askerIn(state), scene);
}
