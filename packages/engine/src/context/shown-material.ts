import { estimateTokens } from "../core/budget.ts";
import type { Note } from "../ports/notes.ts";
import type { Project } from "../ports/workspace.ts";
import type { ContextItem } from "../protocol/index.ts";
import { fileTree, TREE_LINES } from "./file-tree.ts";
import type { Shape } from "./fit.ts";
import type { Material } from "./material.ts";
import { itemsOf, NAMED_FILES_ROOM, shownFiles, shownRules } from "./shown-files.ts";

/** Nobody asked for these files, and every request of the conversation pays for them. */
const RELEVANT_FILES_ROOM = { each: 5000, all: 25_000 };
const LEAST_TREE_LINES = 10;

export const MATERIAL_VALUES = [
  "tree",
  "named_files",
  "relevant_files",
  "rules",
  "rules_on_request",
  "memory",
  "history",
  "found",
  "skills",
] as const;

export interface BriefSources {
  project: Project;
  material: Material;
  note: Note;
  prints(value: string): boolean;
}

function listItem(kind: ContextItem["kind"], name: string, shown: (string | object)[], all: unknown[]): ContextItem[] {
  const tokens = estimateTokens(
    shown.flatMap((each) => (typeof each === "string" ? each : Object.values(each))).join(),
  );
  return shown.length > 0 ? [{ kind, name, tokens, cut: shown.length < all.length }] : [];
}

export function shownMaterial(
  { project, material, note, prints }: BriefSources,
  shape: Shape,
): { values: Record<(typeof MATERIAL_VALUES)[number], unknown>; items: ContextItem[] } {
  const { share, endsOnly } = shape;
  const some = <Item>(all: Item[]): Item[] => all.slice(0, Math.ceil(all.length * share));
  const paths = prints("tree") ? [...project.files.keys()] : [];
  const tree = fileTree(paths, {
    depth: shape.treeDepth,
    lines: Math.max(LEAST_TREE_LINES, Math.ceil(TREE_LINES * share)),
  });
  const named = shownFiles(material.named, { ...NAMED_FILES_ROOM, all: NAMED_FILES_ROOM.all * share, endsOnly }, note);
  const relevant = shownFiles(
    material.relevant,
    { ...RELEVANT_FILES_ROOM, all: RELEVANT_FILES_ROOM.all * share, endsOnly },
    note,
  ).filter(({ text }) => text !== null);
  const ruleTokens = material.rules.reduce((sum, { text }) => sum + estimateTokens(text), 0);
  const rules = shownRules(material.rules, ruleTokens * shape.ruleShare, note);
  const [memory, found, skills] = [some(material.memory), some(material.found), some(material.skills)];
  const history = some(material.history.slice(0, shape.pastTasks));
  const treeItem: ContextItem = {
    kind: "tree",
    name: "File tree",
    tokens: estimateTokens(tree),
    cut: tree !== paths.join("\n"),
  };
  return {
    values: {
      tree,
      named_files: named,
      relevant_files: relevant,
      rules,
      rules_on_request: some(material.onRequest),
      memory,
      history,
      found,
      skills,
    },
    items: [
      ...(tree ? [treeItem] : []),
      ...itemsOf("file", [...named, ...relevant]),
      ...itemsOf("rule", rules),
      ...(prints("memory") ? listItem("memory", "Project memory", memory, material.memory) : []),
      ...(prints("history") ? listItem("history", "Earlier tasks", history, material.history) : []),
      ...(prints("found") ? listItem("findings", "Files that other agents read", found, material.found) : []),
      ...listItem("skills", "List of skills", skills, material.skills),
    ],
  };
}
