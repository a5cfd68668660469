import type { FileMode, FileVersion } from "../protocol/index.ts";
import type { Git } from "./git.ts";
import { isSafePath } from "./paths.ts";

export interface Tree {
  files: Map<string, FileVersion>;
  /** Bytes, by blob id. */
  sizes: Map<string, number>;
  submodules: string[];
  /** Paths that are not UTF-8, or not safe to check out. */
  badNames: string[];
}

export function emptyTree(): Tree {
  return { files: new Map(), sizes: new Map(), submodules: [], badNames: [] };
}

export async function readTree(git: Git, id: string): Promise<Tree> {
  const tree = emptyTree();
  const listed = (await git.bytes(["ls-tree", "-r", "-z", "--long", "--full-tree", id])).toString();
  for (const [, mode, blob = "", size, path = ""] of listed.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)) {
    if (size === "BAD") throw new Error(`Git's copy of ${path} is missing.`);
    if (!isSafePath(path)) tree.badNames.push(path);
    else if (mode === "160000") tree.submodules.push(path);
    else {
      tree.files.set(path, { blob, mode: mode as FileMode });
      tree.sizes.set(blob, Number(size));
    }
  }
  return tree;
}
