import { join, posix } from "node:path";
import { diskSource } from "../context/authored/disk.ts";
import { type Source, treeSource } from "../context/authored/source.ts";
import { authoredText, orFault } from "../context/authored/text.ts";
import { LIBRARY_FOLDER } from "../library/source.ts";
import type { BaseTree } from "../ports/workspace.ts";
import type { FileFault } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { parseSkill, type SkillFile } from "./skill-file.ts";

const MAX_DEPTH = 4;
const MAX_FOLDERS = 2000;

/** In each list, the nearest is first. */
const REPOSITORY_FOLDERS = [".proofloop/skills", ".agents/skills", ".claude/skills"];
const DATA_FOLDERS = ["skills", "prompts/skills"];

export interface Skill extends SkillFile {
  source: "built-in" | "data folder" | "library" | "repository";
  /** Of its SKILL.md, from the root of its source. */
  path: string;
  files: Source;
}

interface Found {
  skills: Skill[];
  faults: FileFault[];
}

/** Skills may be grouped in folders. One that links lead to from several places is found once. */
async function skillPaths(files: Source, root: string, entered: Set<string | null>): Promise<string[]> {
  const paths: string[] = [];
  const queue = [{ folder: root, depth: 0 }];
  for (const { folder, depth } of queue) {
    const [names, real] = [await files.list(folder), await files.realPath(folder)];
    if (!names || entered.has(real)) continue;
    entered.add(real);
    const own = names.find((name) => name.toLowerCase() === "skill.md");
    if (own) paths.push(`${folder}/${own}`);
    if ((own && depth > 0) || depth === MAX_DEPTH) continue;
    const inner = names.filter((name) => name !== ".git" && name !== "node_modules");
    for (const name of inner.slice(0, MAX_FOLDERS + 1 - queue.length)) {
      queue.push({ folder: `${folder}/${name}`, depth: depth + 1 });
    }
  }
  return paths;
}

/** `shownFrom` is put before a path in a fault, where the person could not tell which folder is meant. */
async function readSkills(source: Skill["source"], files: Source, roots: string[], shownFrom = ""): Promise<Found> {
  const found: Found = { skills: [], faults: [] };
  const entered = new Set<string | null>();
  for (const root of roots) {
    const named = new Map<string, Skill>();
    for (const path of await skillPaths(files, root, entered)) {
      const shown = join(shownFrom, path);
      const file = await orFault(shown, found.faults, async () =>
        parseSkill(authoredText(await files.read(path)), posix.basename(posix.dirname(path))),
      );
      if (!file) continue;
      if (file.lapse) found.faults.push({ path: shown, ...file.lapse });
      const twin = named.get(file.name.toLowerCase());
      if (!twin) named.set(file.name.toLowerCase(), { ...file, source, path, files });
      else if (twin.body !== file.body) {
        found.faults.push({ path: shown, line: null, message: `${twin.path} has the same name. Rename one of them.` });
      }
    }
    found.skills.push(...named.values());
  }
  return found;
}

/** Wherever they lie in a folder or a commit. */
export function skillsIn(files: Source): Promise<Found> {
  return readSkills("data folder", files, ["."]);
}

const inTrees = new WeakMap<BaseTree["files"], Promise<Found>>();

function repositorySkills(tree: BaseTree): Promise<Found> {
  const found = inTrees.get(tree.files) ?? readSkills("repository", treeSource(tree), REPOSITORY_FOLDERS);
  inTrees.set(tree.files, found);
  return found;
}

/** The nearest skill of each name, the nearest first. Folders on disk are read anew each time. */
export async function loadSkills(home: string, tree: BaseTree | null, library?: Source): Promise<Found> {
  const layers = await Promise.all([
    ...(tree ? [repositorySkills(tree)] : []),
    ...(library ? [readSkills("library", library, [LIBRARY_FOLDER])] : []),
    readSkills("data folder", diskSource(home), DATA_FOLDERS, home),
    readSkills("built-in", diskSource(assetPath()), ["prompts/skills"], assetPath()),
  ]);
  const named = new Map<string, Skill>();
  for (const skill of layers.flatMap(({ skills }) => skills)) {
    if (!named.has(skill.name.toLowerCase())) named.set(skill.name.toLowerCase(), skill);
  }
  return { skills: [...named.values()], faults: layers.flatMap(({ faults }) => faults) };
}
