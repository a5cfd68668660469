import { createDenyList, DEFAULT_DENY_LIST } from "../policy/deny-list.ts";
import type { Sandboxes } from "../ports/sandbox.ts";
import type { BaseTree, Blobs, FileLimits, Project } from "../ports/workspace.ts";
import { type Base, Problem, type ProjectSettings } from "../protocol/index.ts";
import { createBaseFiles } from "./base-files.ts";
import { createBlobReader } from "./blob-reader.ts";
import { changesInCommit, changesInWorkingTree } from "./changes-in.ts";
import { createCheckOut } from "./checkout.ts";
import { deliver } from "./deliver.ts";
import { explain } from "./git.ts";
import { mergeChange, mergeOnto } from "./merge.ts";
import { type Mirror, type MirrorParts, openMirror } from "./mirror.ts";
import { missingParts } from "./missing-parts.ts";
import { searchFiles } from "./search.ts";
import { keyOf } from "./storage.ts";
import { emptyTree, readTree, type Tree } from "./tree.ts";
import { openWorkspace } from "./workspace.ts";

interface Parts extends MirrorParts {
  sandboxes: Sandboxes;
  blobs: Blobs;
  limits: FileLimits;
  deny: string[];
}

export async function openProject(
  base: Base,
  readSettings: (tree: BaseTree) => Promise<ProjectSettings>,
  parts: Parts,
): Promise<Project> {
  const { blobs, deny, gitIn } = parts;
  const { origin } = base;
  const mirror = origin && openMirror(origin, parts);
  const tree = mirror && base.commit ? await loadTree(mirror, base.commit) : emptyTree();
  const reader = createBlobReader(mirror?.git ?? gitIn("/"));
  const filtered = createBaseFiles(tree, createDenyList(deny, []), { reader, blobs });
  const settings = await readSettings({ files: filtered.files, read: filtered.read }).catch(async (error) => {
    await reader.close();
    throw error;
  });
  const files =
    settings.deny.length > 0 ? createBaseFiles(tree, createDenyList(deny, settings.deny), { reader, blobs }) : filtered;
  const denyKey = keyOf(deny, settings.deny, DEFAULT_DENY_LIST);
  const checkOut = createCheckOut({ ...parts, base, files, denyKey, mirror });

  return {
    base,
    settings,
    blobs,
    files: files.files,
    read: files.read,
    isDenied: files.isDenied,
    sizeOf: ({ blob }) => tree.sizes.get(blob) ?? 0,
    refusal: files.refusal,
    search: (checkpoint, query, isWanted) =>
      searchFiles(checkpoint, query, { ...parts, files, mirror, commit: base.commit }, isWanted),
    missingParts: () => missingParts(tree, files),
    openWorkspace: (overlay, signal) =>
      openWorkspace(overlay, signal, { ...parts, origin, base: files, settings, checkOut }),
    async changesIn(revision) {
      if (!origin) throw new Problem("invalid_input", "There is no repository to compare with. Name one.");
      const given = { ...parts, base: files };
      return revision === null ? changesInWorkingTree(origin, given) : changesInCommit(origin, revision, given);
    },
    merge: (checkpoint) => mergeChange(checkpoint.values(), { ...parts, files }),
    mergeOnto: (checkpoint, steps) => mergeOnto(checkpoint, steps, { ...parts, files }),
    async deliver(delivery) {
      if (!mirror) throw new Problem("delivery_failed", "The task has no repository. Download its patch instead.");
      return deliver(delivery, { base, files, mirror, gitIn }).catch(
        explain("delivery_failed", "The commit could not be made. Resume the task to try again.", delivery.signal),
      );
    },
    close: reader.close,
  };
}

async function loadTree(mirror: Mirror, commit: string): Promise<Tree> {
  const held = mirror.has(commit) && (await readTree(mirror.git, commit).catch(() => null));
  if (held) return held;
  await mirror.fetch(commit, { again: true });
  return readTree(mirror.git, commit).catch(explain("repository_error", `Git could not read the commit ${commit}.`));
}
