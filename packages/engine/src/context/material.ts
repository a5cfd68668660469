import { currentAgent, type RunState } from "../core/state.ts";
import { type Recollection, recall } from "../memory/index.ts";
import type { Store } from "../ports/store.ts";
import type { Project } from "../ports/workspace.ts";
import { relevantFiles } from "./relevance/index.ts";
import { loadRules, type Rules } from "./rules/index.ts";
import { type FileText, readFiles } from "./shown-files.ts";

const PLANNED_FILES = 8;
const FOUND_PATHS = 40;

/** What an agent could be shown, before it is made to fit. */
export interface Material extends Rules, Recollection {
  named: FileText[];
  relevant: FileText[];
  /** The files that other agents have read or written. */
  found: { agent: string; paths: string[] }[];
  skills: { name: string; description: string }[];
}

interface Sources {
  project: Project;
  store: Store;
  /** Whether the agent's templates print a value. What they don't is not looked for. */
  prints(value: string): boolean;
}

export const NO_MATERIAL: Material = {
  named: [],
  relevant: [],
  found: [],
  skills: [],
  rules: [],
  onRequest: [],
  faults: [],
  memory: [],
  history: [],
};

function foundByOthers(state: RunState): Material["found"] {
  return [...state.conversations]
    .filter(([agent, { seen }]) => agent !== currentAgent(state).name && seen.size > 0)
    .map(([agent, { seen }]) => ({ agent, paths: [...seen.keys()].slice(-FOUND_PATHS) }));
}

/** A plan was made by reading the code, so it knows better than a ranking. */
async function relevantPaths(state: RunState, project: Project): Promise<string[]> {
  const { plan, options, files, visit } = state;
  // An agent that is under way has found its own files, and they would crowd its new conversation.
  if (visit?.summary !== null) return [];
  const planned = plan?.filesAffected.filter((path) => project.files.has(path) || files.has(path)) ?? [];
  if (planned.length > 0) return planned.slice(0, PLANNED_FILES);
  return options.files.length > 0 ? [] : relevantFiles(project, options.task);
}

export async function gatherMaterial(state: RunState, { project, store, prints }: Sources): Promise<Material> {
  const [named, paths, recollection] = await Promise.all([
    readFiles(prints("named_files") ? state.options.files : [], state.files, project),
    prints("relevant_files") ? relevantPaths(state, project) : [],
    prints("memory") || prints("history") ? recall(state, store) : {},
  ]);
  const unnamed = paths.filter((path) => !named.some((file) => file.path === path));
  const relevant = await readFiles(unnamed, state.files, project);
  const touched = [
    ...[...named, ...relevant].map(({ path }) => path),
    ...(state.plan?.filesAffected ?? []),
    ...state.files.keys(),
    ...(state.conversations.get(currentAgent(state).name)?.seen.keys() ?? []),
  ];
  const rules = prints("rules") ? await loadRules(project, touched) : {};
  return { ...NO_MATERIAL, ...recollection, ...rules, named, relevant, found: foundByOthers(state) };
}
