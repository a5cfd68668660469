import { baseName } from "../../client/format.ts";
import type { Entry } from "./entries.ts";
import { groupBy } from "./group-by.ts";

export interface TreeRow {
  /** A folder's ends in a slash, since a change can replace a file with a folder of its name. */
  path: string;
  name: string;
  depth: number;
  /** Null for a folder. */
  file: Entry | null;
  /** All the files that the row stands for. */
  files: Entry[];
}

/** Folders before files, and each by name whatever its case. */
export function inTreeOrder(entries: Entry[]): Entry[] {
  const keyOf = (path: string): string =>
    path
      .split("/")
      .map((name, depth, names) => `${depth < names.length - 1 ? 0 : 1}${name.toLowerCase()}\0${name}`)
      .join("\0");
  return entries
    .map((entry) => ({ entry, key: keyOf(entry.path) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ entry }) => entry);
}

/** The path as far as the slash that follows `parent`, or all of it. */
function childOf(parent: string, path: string): string {
  return path.slice(0, path.indexOf("/", parent.length) + 1) || path;
}

/** A folder that holds nothing but one folder shares its row with it. */
function compacted(folder: string, files: Entry[]): string {
  const inner = childOf(folder, files[0]?.path ?? "");
  return inner.endsWith("/") && files.every(({ path }) => path.startsWith(inner)) ? compacted(inner, files) : folder;
}

/** The rows to show for entries that are in tree order. */
export function treeRows(entries: Entry[], closed: ReadonlySet<string>, parent = "", depth = 0): TreeRow[] {
  return [...groupBy(entries, ({ path }) => childOf(parent, path))].flatMap(([child, files]): TreeRow[] => {
    if (!child.endsWith("/")) return [{ path: child, name: baseName(child), depth, file: files[0] ?? null, files }];
    const path = compacted(child, files);
    const row = { path, name: path.slice(parent.length, -1), depth, file: null, files };
    return closed.has(path) ? [row] : [row, ...treeRows(files, closed, path, depth + 1)];
  });
}
