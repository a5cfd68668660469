import type { Blobs } from "../ports/workspace.ts";
import type { FileVersion } from "../protocol/index.ts";
import type { BlobReader } from "./blob-reader.ts";
import type { Content } from "./patch.ts";
import { collidesWith, isSafePath } from "./paths.ts";
import type { Tree } from "./tree.ts";

/** The base commit as agents may see it. */
export interface BaseFiles {
  readonly files: ReadonlyMap<string, FileVersion>;
  readonly submodules: string[];
  isDenied(path: string): boolean;
  /** Why no change may put a file at this path, if there is a reason. */
  refusal(path: string): "bad_name" | "denied" | null;
  read(path: string): Promise<Buffer | null>;
  /** From the base commit if it has these bytes, else from the blob store. */
  bytesOf(version: FileVersion): Promise<Buffer>;
  /** A path's content on the base, which is put in the blob store so that a diff can be shown without git. */
  store(path: string): Promise<Content | null>;
}

export function createBaseFiles(
  tree: Tree,
  isDenied: (path: string) => boolean,
  { reader, blobs }: { reader: BlobReader; blobs: Blobs },
): BaseFiles {
  const files = new Map([...tree.files].filter(([path]) => !isDenied(path)));
  const ids = new Set([...files.values()].map(({ blob }) => blob));
  const stored = new Set<string>();
  // A file in the place of a folder would take the unseen files below it off the branch.
  const displacesUnseen = collidesWith([
    ...[...tree.files.keys()].filter((path) => !files.has(path)),
    ...tree.submodules,
    ...tree.badNames,
  ]);

  return {
    files,
    submodules: tree.submodules.filter((path) => !isDenied(path)),
    isDenied,
    refusal(path) {
      if (files.has(path)) return null;
      if (!isSafePath(path)) return "bad_name";
      return isDenied(path) || displacesUnseen(path) ? "denied" : null;
    },
    async read(path) {
      const version = files.get(path);
      return version ? reader.read(version.blob) : null;
    },
    bytesOf: ({ blob }) => (ids.has(blob) ? reader.read(blob) : blobs.get(blob)),
    async store(path) {
      const version = files.get(path);
      if (!version) return null;
      const bytes = await reader.read(version.blob);
      if (!stored.has(version.blob)) stored.add(await blobs.put(bytes));
      return { version, bytes };
    },
  };
}
