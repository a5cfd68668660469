import type { BaseTree } from "../ports/workspace.ts";

/** Null when the path is absent. */
export type ReadText = (path: string) => Promise<string | null>;

export function textOf(bytes: Buffer | null): string | null {
  return bytes && new TextDecoder().decode(bytes);
}

export function textReader(tree: BaseTree): ReadText {
  return async (path) => (tree.files.has(path) ? textOf(await tree.read(path)) : null);
}
