import { listed } from "../protocol/index.ts";
import type { BaseFiles } from "./base-files.ts";
import { nameOf } from "./paths.ts";
import type { Tree } from "./tree.ts";

const MAX_NAMED = 10;
const LFS_POINTER = { start: "version https://git-lfs.github.com/spec/", minBytes: 100, maxBytes: 1024 };

export async function missingParts(tree: Tree, base: BaseFiles): Promise<string[]> {
  return [
    sentence("Submodules are not fetched, so these folders are empty in the workspace", base.submodules),
    sentence("Git LFS content is not fetched, so these files are only pointers", await lfsPointers(tree, base)),
    sentence("These names are not UTF-8 or not safe to check out, so the workspace lacks them", tree.badNames),
  ].flat();
}

function sentence(lead: string, paths: string[]): string[] {
  return paths.length > 0 ? [`${lead}: ${listed(paths, MAX_NAMED)}.`] : [];
}

async function lfsPointers(tree: Tree, base: BaseFiles): Promise<string[]> {
  const matching = async (paths: string[], test: (text: string) => boolean): Promise<string[]> => {
    const contents = await Promise.all(paths.map((path) => base.read(path)));
    return paths.filter((_, index) => test(String(contents[index])));
  };
  const attributeFiles = [...base.files.keys()].filter((path) => nameOf(path) === ".gitattributes");
  if ((await matching(attributeFiles, (text) => text.includes("filter=lfs"))).length === 0) return [];
  const small = [...base.files].flatMap(([path, { blob }]) => {
    const size = tree.sizes.get(blob) ?? 0;
    return size >= LFS_POINTER.minBytes && size <= LFS_POINTER.maxBytes ? [path] : [];
  });
  return matching(small, (text) => text.startsWith(LFS_POINTER.start));
}
