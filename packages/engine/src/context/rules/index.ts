import { posix } from "node:path";
import type { BaseTree } from "../../ports/workspace.ts";
import type { FileFault } from "../../protocol/index.ts";
import { treeSource } from "../authored/source.ts";
import { type FolderRules, readFolderRules } from "./folder.ts";

const MAX_ON_REQUEST = 50;
const RULE_PLACE = /(^|\/)(agents\.md$|claude\.md$|\.(claude|cursor)(\/|$))/i;

export interface Rules {
  /** Those that always hold, then those that hold for the given paths, the nearest last. */
  rules: { path: string; text: string }[];
  /** Those that an agent reads when their description fits what it does. */
  onRequest: { path: string; description: string }[];
  faults: FileFault[];
}

type ReadRules = Omit<FolderRules, "rules"> & { rules: (FolderRules["rules"][number] & { gist: string })[] };

/** The folders that may have rules. Each is read when a path in it is first given. */
type Index = Map<string, Promise<ReadRules> | null>;

const indexes = new WeakMap<BaseTree["files"], Index>();

function indexOf({ files }: BaseTree): Index {
  const known = indexes.get(files);
  if (known) return known;
  const index: Index = new Map();
  for (const path of files.keys()) {
    const at = path.search(RULE_PLACE);
    if (at >= 0) index.set(path.slice(0, at), null);
  }
  indexes.set(files, index);
  return index;
}

async function readRules(tree: BaseTree, folder: string): Promise<ReadRules> {
  const found = await readFolderRules(treeSource(tree), folder);
  // A copy may have been saved with other line endings.
  const rules = found.rules.map((rule) => ({ ...rule, gist: rule.text.replaceAll("\r\n", "\n").trim() }));
  return { ...found, rules: rules.filter(({ gist }) => gist !== "") };
}

/** Each folder with rules that one of the paths is in, with those paths, from the root down. */
function touchedFolders(index: Index, paths: readonly string[]): [folder: string, paths: string[]][] {
  const touched = new Map<string, string[]>(index.has("") ? [["", []]] : []);
  for (const path of paths.map((each) => posix.normalize(each))) {
    const names = path.split("/");
    for (let depth = 0; depth <= names.length; depth++) {
      const folder = names.slice(0, depth).join("/");
      if (index.has(folder) && !touched.get(folder)?.push(path)) touched.set(folder, [path]);
    }
  }
  const depthOf = (folder: string): number => (folder === "" ? 0 : folder.split("/").length);
  return [...touched].sort(([one], [other]) => depthOf(one) - depthOf(other) || (one < other ? -1 : 1));
}

/** The repository's rules for some paths. Only the first call on a tree looks through all its files. */
export async function loadRules(tree: BaseTree, paths: readonly string[]): Promise<Rules> {
  const index = indexOf(tree);
  const all: Rules = { rules: [], onRequest: [], faults: [] };
  const shown: { prefix: string; path: string; gist: string }[] = [];
  for (const [folder, inside] of touchedFolders(index, paths)) {
    const reading = index.get(folder) ?? readRules(tree, folder);
    index.set(folder, reading);
    const { rules, onRequest, faults } = await reading;
    const prefix = folder && `${folder}/`;
    // People write a nested rule's globs from its own folder or from the root.
    const spellings = prefix ? [...inside, ...inside.map((path) => path.slice(prefix.length))] : inside;
    const holding = [
      ...rules.filter(({ matches }) => !matches),
      ...rules.filter(({ matches }) => matches && spellings.some((path) => matches(path))),
    ];
    for (const { path, text, gist } of holding) {
      if (shown.some((each) => each.path === path || (each.gist === gist && prefix.startsWith(each.prefix)))) continue;
      shown.push({ prefix, path, gist });
      all.rules.push({ path, text });
    }
    all.onRequest.push(...onRequest);
    all.faults.push(...faults);
  }
  return { ...all, onRequest: all.onRequest.slice(0, MAX_ON_REQUEST) };
}
