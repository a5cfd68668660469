import type { BaseTree } from "../ports/workspace.ts";
import { blobId } from "../support/blob-id.ts";

/** A base commit that needs no repository. */
export function memoryTree(files: Record<string, string | Buffer>): BaseTree {
  const held = new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));
  return {
    files: new Map([...held].map(([path, bytes]) => [path, { blob: blobId(bytes), mode: "100644" }])),
    read: async (path) => held.get(path) ?? null,
  };
}
