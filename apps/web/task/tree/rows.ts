import { baseName } from "../../client/format.ts";
import { groupBy } from "../../client/group-by.ts";

export interface Pathed {
  path: string;
}

export interface TreeRow<File> {
  /** A folder's ends in a slash, since a change can replace a file with a folder of its name. */
  path: string;
  name: string;
  depth: number;
  /** Null for a folder. */
  file: File | null;
  /** All the files that the row stands for. */
  files: File[];
}

/** Folders before files, and each by name whatever its case. */
export function inTreeOrder<File extends Pathed>(files: File[]): File[] {
  const keyOf = (path: string): string =>
    path
      .split("/")
      .map((name, depth, names) => `${depth < names.length - 1 ? 0 : 1}${name.toLowerCase()}\0${name}`)
      .join("\0");
  return files
    .map((file) => ({ file, key: keyOf(file.path) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ file }) => file);
}

/** The path as far as the slash that follows `parent`, or all of it. */
function childOf(parent: string, path: string): string {
  return path.slice(0, path.indexOf("/", parent.length) + 1) || path;
}

/** A folder that holds nothing but one folder shares its row with it. */
function compacted(folder: string, files: Pathed[]): string {
  const inner = childOf(folder, files[0]?.path ?? "");
  return inner.endsWith("/") && files.every(({ path }) => path.startsWith(inner)) ? compacted(inner, files) : folder;
}

/** The rows to show for files that are in tree order. */
export function treeRows<File extends Pathed>(
  all: File[],
  isOpen: (folder: string) => boolean,
  parent = "",
  depth = 0,
): TreeRow<File>[] {
  return [...groupBy(all, ({ path }) => childOf(parent, path))].flatMap(([child, files]): TreeRow<File>[] => {
    if (!child.endsWith("/")) return [{ path: child, name: baseName(child), depth, file: files[0] ?? null, files }];
    const path = compacted(child, files);
    const row = { path, name: path.slice(parent.length, -1), depth, file: null, files };
    return isOpen(path) ? [row, ...treeRows(files, isOpen, path, depth + 1)] : [row];
  });
}
