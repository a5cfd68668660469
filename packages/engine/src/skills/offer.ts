import type { Agent } from "../protocol/index.ts";
import { actionOf } from "./actions/index.ts";
import { isNamedIn, rankSkills } from "./rank.ts";
import type { Skill } from "./registry.ts";

const MAX_OFFERED = 30;
const MAX_OFFERED_CHARACTERS = 6000;

export interface Asker {
  agent: Pick<Agent, "tools" | "skills">;
  /** The task, and what the person has said since. */
  request: string;
}

function fits(name: string, pattern: string): boolean {
  const pieces = pattern.split("*").map((piece) => piece.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${pieces.join(".*")}$`, "i").test(name);
}

/** Why the agent may not use a skill, if there is a reason. */
export function barrierTo(skill: Skill, { agent, request }: Asker): "unlisted" | "no_shell" | "not_asked" | null {
  if (!agent.tools.includes("skill") || !agent.skills.some((pattern) => fits(skill.name, pattern))) return "unlisted";
  if (actionOf(skill)?.runsCommands && !agent.tools.includes("bash")) return "no_shell";
  return skill.isByRequest && !isNamedIn(request, skill.name) ? "not_asked" : null;
}

/** As many of the agent's skills as a prompt has room for, the best for `text` first. */
export function bestSkills(skills: Skill[], asker: Asker, text: string): Pick<Skill, "name" | "description">[] {
  const usable = skills.filter((skill) => barrierTo(skill, asker) === null);
  let room = MAX_OFFERED_CHARACTERS;
  return rankSkills(usable, text)
    .filter(({ name, description }) => {
      const size = name.length + description.length;
      if (size > room) return false;
      room -= size;
      return true;
    })
    .slice(0, MAX_OFFERED)
    .map(({ name, description }) => ({ name, description }));
}
