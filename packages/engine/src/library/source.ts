import { type Source, treeSource } from "../context/authored/source.ts";
import type { LibraryStore } from "../ports/library.ts";
import { isWorkingFile } from "../protocol/index.ts";

export const LIBRARY_FOLDER = "library";

/** A user's skills as the registry reads them. No agent is shown the answers that a skill was made from. */
export async function libraryOf(store: LibraryStore, owner: string): Promise<Source> {
  const rows = (await store.paths(owner)).filter(({ path }) => !isWorkingFile(path));
  const places = new Map(rows.map((row) => [`${LIBRARY_FOLDER}/${row.skill}/${row.path}`, row]));
  return treeSource({
    files: new Map([...places.keys()].map((path) => [path, { blob: "", mode: "100644" }])),
    async read(path) {
      const place = places.get(path);
      return (place && (await store.files(owner, place.skill, place.path))[0]?.bytes) ?? null;
    },
  });
}
