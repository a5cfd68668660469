import type { Source } from "../context/authored/source.ts";
import type { BaseTree } from "../ports/workspace.ts";
import type { FileFault } from "../protocol/index.ts";
import { actionOf } from "./actions/index.ts";
import { loadSkills, type Skill } from "./registry.ts";

type Listed = Pick<Skill, "name" | "description" | "source" | "path"> & { isAction: boolean };

/** The skills in force, by name. A path is relative to the installation, the data folder or the repository. */
export async function listSkills(
  home: string,
  tree: BaseTree | null,
  library?: Source,
): Promise<{ skills: Listed[]; faults: FileFault[] }> {
  const { skills, faults } = await loadSkills(home, tree, library);
  const listed = skills.map((skill) => {
    const { name, description, source, path } = skill;
    return { name, description, source, path, isAction: actionOf(skill) !== null };
  });
  return { skills: listed.sort((one, other) => one.name.localeCompare(other.name)), faults };
}
