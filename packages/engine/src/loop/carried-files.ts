import type { RunState } from "../core/state.ts";
import type { FileUpdate, Project } from "../ports/workspace.ts";
import { Problem } from "../protocol/index.ts";
import { collidesWith, contentOf, describeChange, foldersOf } from "../workspace/index.ts";

/** The change that a snapshot holds. The file is the person's to edit, so each path is judged like a new one. */
export async function carriedChange(
  { files }: NonNullable<RunState["carried"]>,
  project: Project,
): Promise<FileUpdate[]> {
  const carried = new Map(files.map(({ path, version }) => [path, version]));
  const hitsBase = collidesWith([...project.files.keys()].filter((path) => !carried.has(path)));
  const collides = (path: string): boolean => hitsBase(path) || foldersOf(path).some((folder) => carried.get(folder));
  const updates: FileUpdate[] = [];
  for (const [path, version] of carried) {
    if (project.refusal(path) || (version && collides(path))) {
      throw new Problem(
        "repository_error",
        `The loop's state holds ${JSON.stringify(path)}, which is denied, is no name that git can store, or clashes with a folder. Take it out of the state's files, and go on from that.`,
      );
    }
    const [was, bytes] = [project.files.get(path), await project.read(path)];
    if (bytes) await project.blobs.put(bytes);
    updates.push(
      describeChange(path, was && bytes ? { version: was, bytes } : null, await contentOf(version, project.blobs)),
    );
  }
  return updates;
}
