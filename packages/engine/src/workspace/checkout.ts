import { constants } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { Base } from "../protocol/index.ts";
import type { BaseFiles } from "./base-files.ts";
import { type GitIn, NO_USER_SETTINGS } from "./git.ts";
import { writeHistory } from "./history.ts";
import type { Mirror } from "./mirror.ts";
import { PROOFLOOP_IDENTITY } from "./pin.ts";
import { keyOf, type Storage, writeTree } from "./storage.ts";

/** New paths that are never part of a change, whatever a repository's .gitignore says. */
export const ALWAYS_PASSED_OVER = [
  ...["node_modules", ".pnpm-store", "**/.yarn/install-state.gz", ".eslintcache", ".nyc_output", ".DS_Store"],
  ...["__pycache__", "*.pyc", "*.egg-info", ".venv", ".tox", ".nox", ".coverage", ".hypothesis"],
  ...[".pytest_cache", ".mypy_cache", ".ruff_cache"],
  // What vim, nano and Emacs keep beside an open file. Merely reading one must not change the task's files.
  ...[".*.sw[m-px]", ".#*", "\\#*#"],
];

/** Writes the given paths of the base, and a throwaway .git, into a folder that nothing else has touched yet. */
export type CheckOut = (work: string, paths: string[], signal: AbortSignal) => Promise<void>;

interface Parts {
  base: Base;
  files: BaseFiles;
  /** Names the deny list in force. */
  denyKey: string;
  mirror: Mirror | null;
  gitIn: GitIn;
  storage: Storage;
}

const MAX_CACHED_HISTORIES = 16;

const GIT_FILES = {
  "objects/": "",
  "refs/heads/": "",
  // The sandbox takes ownership of the files, which must not make git think that they have changed.
  config:
    "[core]\n\trepositoryformatversion = 0\n\tcheckStat = minimal\n\ttrustctime = false\n\tquotePath = false\n" +
    `[gc]\n\tauto = 0\n[user]\n\tname = ${PROOFLOOP_IDENTITY.name}\n\temail = ${PROOFLOOP_IDENTITY.email}\n`,
  // This outranks every .gitattributes, so files are the very bytes of their blobs.
  "info/attributes": "* -text -eol -ident -filter -working-tree-encoding\n",
  "info/exclude": `${ALWAYS_PASSED_OVER.join("\n")}\n`,
};

export function createCheckOut({ base, files, denyKey, mirror, gitIn, storage }: Parts): CheckOut {
  const { commit } = base;
  const branch = base.branch ?? "main";
  const shelf = storage.shelf("histories", MAX_CACHED_HISTORIES);
  const key = keyOf(base.origin, commit, branch, denyKey);
  let building: Promise<string> | null = null;

  async function history(from: Mirror, head: string): Promise<string> {
    const found = await shelf.find(key);
    if (found) return found;
    building ??= shelf
      .add(key, async (folder) => {
        await from.fetch(head, {});
        await from.view([head], (view) => writeHistory(folder, view, { commit: head, branch, base: files }));
      })
      .finally(() => {
        building = null;
      });
    return building;
  }

  return async (work, paths, signal) => {
    const gitFolder = join(work, ".git");
    await writeTree(gitFolder, { ...GIT_FILES, HEAD: `ref: refs/heads/${branch}\n` });
    if (!mirror || !commit) return;
    await cp(await history(mirror, commit), gitFolder, { recursive: true, mode: constants.COPYFILE_FICLONE });
    await gitIn(work, { ...NO_USER_SETTINGS, GIT_DIR: gitFolder, GIT_WORK_TREE: work }).bytes(
      ["checkout-index", "--force", "--index", "-z", "--stdin"],
      { input: [...paths, ...files.submodules].map((path) => `${path}\0`).join(""), signal },
    );
  };
}
