import type { BaseTree } from "../../ports/workspace.ts";
import { memoryTree } from "../../proof/testing.ts";
import type { Files } from "../../testing/folders.ts";

/** A base commit in which each of `links` is a symbolic link, and that counts its reads. */
export function treeWith(files: Files, links: Record<string, string> = {}): BaseTree & { reads: string[] } {
  const tree = memoryTree({ ...files, ...links });
  const reads: string[] = [];
  return {
    files: new Map([...tree.files].map(([path, file]) => [path, path in links ? { ...file, mode: "120000" } : file])),
    read(path) {
      reads.push(path);
      return tree.read(path);
    },
    reads,
  };
}
