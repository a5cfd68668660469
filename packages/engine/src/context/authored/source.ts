import { posix } from "node:path";
import type { BaseTree } from "../../ports/workspace.ts";

const MAX_LINKS = 8;

/** Files in a commit or on disk. Every path is followed through symbolic links. */
export interface Source {
  /** Null for a link that leads nowhere. */
  realPath(path: string): Promise<string | null>;
  /** In order. Null for what is not a folder. */
  list(path: string): Promise<string[] | null>;
  /** Null for what is not a file. */
  read(path: string): Promise<Buffer | null>;
}

const folderIndexes = new WeakMap<BaseTree["files"], Map<string, string[]>>();

function foldersIn({ files }: BaseTree): Map<string, string[]> {
  const known = folderIndexes.get(files);
  if (known) return known;
  const folders = new Map<string, string[]>([["", []]]);
  const add = (path: string): void => {
    const slash = path.lastIndexOf("/");
    const [folder, name] = [path.slice(0, Math.max(0, slash)), path.slice(slash + 1)];
    if (folders.get(folder)?.push(name)) return;
    folders.set(folder, [name]);
    add(folder);
  };
  for (const path of files.keys()) add(path);
  folderIndexes.set(files, folders);
  return folders;
}

/** A link that leads out of the commit, or to a denied file, leads nowhere. */
export function treeSource(tree: BaseTree): Source {
  async function realPath(path: string, links = 0): Promise<string | null> {
    const parts = posix.normalize(path).split("/");
    if (path.startsWith("/") || parts[0] === ".." || links > MAX_LINKS) return null;
    const names = parts.filter((name) => name !== "" && name !== ".");
    for (let count = 1; count <= names.length; count++) {
      const link = names.slice(0, count).join("/");
      if (tree.files.get(link)?.mode !== "120000") continue;
      const target = String(await tree.read(link)).trim();
      if (target.startsWith("/")) return null;
      return realPath(posix.join(posix.dirname(link), target, ...names.slice(count)), links + 1);
    }
    const real = names.join("/");
    return tree.files.has(real) || foldersIn(tree).has(real) ? real : null;
  }

  return {
    realPath: (path) => realPath(path),
    async list(path) {
      const real = await realPath(path);
      return real === null ? null : (foldersIn(tree).get(real)?.toSorted() ?? null);
    },
    async read(path) {
      const real = await realPath(path);
      return real === null ? null : tree.read(real);
    },
  };
}

const MAX_DEPTH = 6;
const MAX_ENTRIES = 5000;

/** The files below a folder, with links that lead nowhere. A folder that two paths lead to is entered once. */
export async function filesBelow(source: Source, folder: string): Promise<string[]> {
  const files: string[] = [];
  const entered = new Set<string | null>();
  let entries = 0;
  async function enter(path: string, depth: number): Promise<void> {
    const names = await source.list(path);
    if (!names) return void (depth > 0 && files.push(path));
    const real = await source.realPath(path);
    if (depth > MAX_DEPTH || entered.has(real)) return;
    entered.add(real);
    for (const name of names) {
      if (name !== ".git" && name !== "node_modules" && entries++ < MAX_ENTRIES)
        await enter(`${path}/${name}`, depth + 1);
    }
  }
  await enter(folder, 0);
  return files;
}
