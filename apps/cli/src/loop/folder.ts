import { createHash } from "node:crypto";
import { lstat, mkdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { FolderInUse, lockFolder } from "@proofloop/engine/folder-lock";
import { messageOf, Problem } from "@proofloop/engine/protocol";
import { LOOP_FOLDER } from "@proofloop/engine/team-file";
import { currentCheckout, placeRepository } from "../repository.ts";

const MOST_BYTES = 100 * 1024 * 1024;

/** A repository's `.claude-looper`. Paths are inside it. */
export interface LoopFolder {
  repo: string;
  pathOf(path: string): string;
  /** Null for what is no file. */
  read(path: string): Promise<Buffer | null>;
  /** Whoever reads it meanwhile, or after a power cut, finds all of the old text or all of the new. */
  replace(path: string, text: string): Promise<void>;
}

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

export function cannotWrite(path: string, error: unknown): Problem {
  const fix = "Check the folder's permissions and the disk's space.";
  return new Problem("unavailable", `${path} can't be written (${messageOf(error)}). ${fix}`);
}

function loopFolder(repo: string): LoopFolder {
  const pathOf = (path: string): string => join(repo, LOOP_FOLDER, path);

  async function read(path: string): Promise<Buffer | null> {
    const real = await realpath(pathOf(path));
    // Or a repository that somebody else wrote could have any file of this machine sent to a model, as a prompt.
    const homes = await Promise.all([realpath(repo), realpath(pathOf(""))]);
    if (!homes.some((home) => real.startsWith(home + sep))) throw new Error("it is a link out of the repository");
    const found = await stat(real);
    if (found.size > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES / 1024 / 1024} MB`);
    return found.isFile() ? readFile(real) : null;
  }

  async function replace(path: string, text: string): Promise<void> {
    const draft = `${pathOf(path)}.tmp`;
    await mkdir(dirname(draft), { recursive: true });
    await rm(draft, { force: true });
    await writeFile(draft, text, { flag: "wx", flush: true });
    await rename(draft, pathOf(path));
  }

  return {
    repo,
    pathOf,
    read: (path) =>
      read(path).catch((error: NodeJS.ErrnoException) => {
        if (error.code === "ENOENT" || error.code === "ENOTDIR") return null;
        throw new Problem("invalid_input", `${pathOf(path)} can't be read (${error.message}). Put a plain file there.`);
      }),
    replace: (path, text) =>
      replace(path, text).catch((error: unknown) => {
        throw cannotWrite(pathOf(path), error);
      }),
  };
}

/** Of the repository that holds `path`. Where there is none, the engine is the one to say so. */
export async function findLoopFolder(path: string): Promise<LoopFolder> {
  const real = await realpath(placeRepository(path)).catch(() => {
    const fix = "A loop keeps its state in its repository, so name a clone on this machine.";
    throw new Problem("invalid_input", `There is no folder ${path}. ${fix}`);
  });
  return loopFolder((await currentCheckout(real)) ?? real);
}

/** The claims are sockets, which not every file system takes, and over which tools that copy a repository trip. */
async function claimsFolder(): Promise<string> {
  const user = process.getuid?.();
  const folder = `/tmp/proofloop-loops-${user}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const found = await lstat(folder);
  if (found.isDirectory() && found.uid === user) return folder;
  throw new Problem("unavailable", `${folder} is not a folder of yours, and Proofloop keeps locks there. Remove it.`);
}

/** One loop at a time, whichever data folders they have. Gives the way to let go. */
export async function lockLoop({ repo }: LoopFolder): Promise<() => Promise<void>> {
  try {
    return await lockFolder(join(await claimsFolder(), digestOf(repo)));
  } catch (error) {
    if (!(error instanceof FolderInUse)) throw error;
    throw new Problem(
      "conflict",
      `A loop is at work in ${repo} already (process ${error.pid}). Wait for it, or pause it with Ctrl-C there.`,
    );
  }
}
