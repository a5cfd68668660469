import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import type { Blobs } from "../ports/workspace.ts";
import { type Checkpoint, Problem } from "../protocol/index.ts";
import { type GitIn, NO_USER_SETTINGS } from "./git.ts";
import type { Storage } from "./storage.ts";

/** In the order that git takes them. The labels tell these markers from any that a project keeps on purpose. */
const SIDES = [
  { side: "task", marker: "<<<<<<<", label: "proofloop: this task" },
  { side: "old", marker: "|||||||", label: "proofloop: old base" },
  { side: "base", marker: ">>>>>>>", label: "proofloop: new base" },
] as const;
/** Git's exit code counts the conflicts up to this. A higher one is a failure. */
const MOST_COUNTED = 127;

/** Git's three-way merge of text in any encoding. */
export function mergeLines(
  versions: Record<(typeof SIDES)[number]["side"], Buffer>,
  { gitIn, storage }: { gitIn: GitIn; storage: Storage },
): Promise<{ bytes: Buffer; isClean: boolean }> {
  return storage.withScratch(async (folder) => {
    await Promise.all(SIDES.map(({ side }) => writeFile(join(folder, side), versions[side])));
    const labels = SIDES.flatMap(({ label }) => ["-L", label]);
    const git = gitIn(folder, { ...NO_USER_SETTINGS, GIT_DIR: folder });
    const child = git.start(["merge-file", "--stdout", "--diff3", ...labels, ...SIDES.map(({ side }) => side)]);
    const [[code], bytes, errors] = await Promise.all([once(child, "close"), buffer(child.stdout), text(child.stderr)]);
    if (code !== null && code <= MOST_COUNTED) return { bytes, isClean: code === 0 };
    throw new Problem("repository_error", `Git could not merge a file, so nothing was changed. ${errors.trim()}`);
  });
}

/** The changed files in which a conflict that `mergeLines` marked is still unresolved. */
export async function filesWithMarkers(checkpoint: Checkpoint, blobs: Blobs): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, after, binary } of checkpoint.values()) {
    if (!after || binary) continue;
    const bytes = await blobs.get(after.blob);
    if (SIDES.some(({ marker, label }) => bytes.includes(`${marker} ${label}`))) paths.push(path);
  }
  return paths.sort();
}
