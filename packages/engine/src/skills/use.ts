import { posix } from "node:path";
import { estimateTokens } from "../core/budget.ts";
import type { ToolOutcome } from "../ports/tools.ts";
import { failure } from "../tools/results.ts";
import type { Scene } from "./actions/action.ts";
import { actionOf } from "./actions/index.ts";
import { instructionsOf } from "./instructions.ts";
import { type Asker, barrierTo, bestSkills } from "./offer.ts";
import type { Skill } from "./registry.ts";

const MAX_SUGGESTED = 8;

/** Skills refer to each other by their folders, with a slash before, or with the name of a plug-in. */
function findSkill(skills: Skill[], typed: string): Skill | undefined {
  const wanted = typed.trim().toLowerCase().replace(/^[/$]/, "");
  return (
    skills.find(({ name }) => name.toLowerCase() === wanted) ??
    skills.find(({ path }) => posix.basename(posix.dirname(path)).toLowerCase() === wanted) ??
    skills.find(({ name }) => name.toLowerCase() === wanted.replace(/^[\w-]+:/, ""))
  );
}

async function perform(skill: Skill, scene: Scene): Promise<ToolOutcome> {
  const action = actionOf(skill);
  if (!action) return instructionsOf(skill, scene);
  const outcome = await action.run(scene);
  if (!("result" in outcome)) return outcome;
  return { ...outcome, result: { ...outcome.result, text: `${outcome.result.text}\n\n${skill.body.trim()}` } };
}

export async function runSkill(name: string, skills: Skill[], asker: Asker, scene: Scene): Promise<ToolOutcome> {
  const skill = findSkill(skills, name);
  if (!skill) {
    const nearest = bestSkills(skills, asker, `${name} ${scene.input}`).slice(0, MAX_SUGGESTED);
    return failure(scene.tool, "skill_unknown", { name, nearest });
  }
  const barrier = barrierTo(skill, asker);
  if (barrier) return failure(scene.tool, `skill_${barrier}`, { name: skill.name });
  const outcome = await perform(skill, scene);
  if (!("result" in outcome)) return outcome;
  const tokens = estimateTokens(outcome.result.text);
  return { ...outcome, loaded: [{ kind: "skill", name: skill.name, tokens, cut: false }] };
}
