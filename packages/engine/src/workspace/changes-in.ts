import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Blobs, FileLimits, FileUpdate } from "../ports/workspace.ts";
import { Problem, sameVersion } from "../protocol/index.ts";
import type { BaseFiles } from "./base-files.ts";
import { createBlobReader } from "./blob-reader.ts";
import { explain, type Git } from "./git.ts";
import { MAX_CHANGED_FILES } from "./limits.ts";
import { type MirrorParts, openMirror } from "./mirror.ts";
import { type Origin, parseRevision } from "./origin.ts";
import { describeChange } from "./patch.ts";
import { resolveRevision } from "./pin.ts";
import { writeTree } from "./storage.ts";
import { emptyTree, readTree } from "./tree.ts";

interface Parts extends MirrorParts {
  base: BaseFiles;
  blobs: Blobs;
  limits: FileLimits;
}

export async function changesInCommit(origin: Origin, revision: string, parts: Parts): Promise<FileUpdate[]> {
  const { signal } = new AbortController();
  const { commit } = await resolveRevision({ origin, revision: parseRevision(revision), signal }, parts);
  const mirror = openMirror(origin, parts);
  if (commit) await mirror.fetch(commit, {});
  return compare(mirror.git, commit, parts);
}

/** Stages everything in a copy of the index, with new objects in a scratch folder, so that the source gains nothing. */
export function changesInWorkingTree(origin: Origin, parts: Parts): Promise<FileUpdate[]> {
  const { location } = origin;
  if (origin.kind === "remote") {
    throw new Problem("invalid_input", `${location} is a URL, so it has no working tree. Name a commit to compare.`);
  }
  return parts.storage.withScratch(async (scratch) => {
    const places = await parts.gitIn(location).text(["rev-parse", "--git-path", "index", "--git-path", "objects"]);
    const [index = "", objects = ""] = places.split("\n").map((place) => resolve(location, place));
    const copy = { GIT_INDEX_FILE: join(scratch, "index"), GIT_OBJECT_DIRECTORY: join(scratch, "objects") };
    await writeTree(scratch, { "objects/info/alternates": `${objects}\n` });
    // Git tells by the index's own time which entries to distrust. A new repository has no index.
    await cp(index, copy.GIT_INDEX_FILE, { preserveTimestamps: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
    });
    const git = parts.gitIn(location, copy);
    const tree = await git
      .bytes(["-c", "core.safecrlf=false", "add", "--all"])
      .then(() => git.text(["write-tree"]))
      .catch(explain("invalid_input", `Git could not read the working tree of ${location}. Name a commit instead.`));
    return compare(git, tree, parts);
  });
}

async function compare(git: Git, id: string | null, { base, blobs, limits }: Parts): Promise<FileUpdate[]> {
  const { files, sizes } = id ? await readTree(git, id) : emptyTree();
  const paths = [...new Set([...base.files.keys(), ...files.keys()])]
    .filter((path) => !sameVersion(base.files.get(path), files.get(path)) && !base.refusal(path))
    .sort();
  const total = paths.reduce((sum, path) => sum + (sizes.get(files.get(path)?.blob ?? "") ?? 0), 0);
  if (paths.length > MAX_CHANGED_FILES || total > limits.changeBytes) {
    throw new Problem(
      "too_large",
      `The change has ${paths.length} files and ${total} bytes, and the limits are ${MAX_CHANGED_FILES} files and ` +
        `${limits.changeBytes} bytes. Choose a nearer base, or add generated files to .gitignore.`,
    );
  }
  const reader = createBlobReader(git);
  try {
    const updates: FileUpdate[] = [];
    for (const path of paths) {
      const version = files.get(path);
      const after = version ? { version, bytes: await reader.read(version.blob) } : null;
      if (after) await blobs.put(after.bytes);
      updates.push(describeChange(path, await base.store(path), after));
    }
    return updates;
  } finally {
    await reader.close();
  }
}
