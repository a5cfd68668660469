import { realpath } from "node:fs/promises";
import { join, sep } from "node:path";
import { Problem } from "../protocol/index.ts";

/** The folders of the server in which a user other than the owner may name a repository. */
export interface Folders {
  roots: string[];
  /** The user's own part of the data folder. */
  own: string;
  /** The data folder, which holds other users' repositories, and is closed even when it lies in a root. */
  data: string;
}

async function holds(folder: string, path: string): Promise<boolean> {
  const real = await realpath(folder).catch(() => null);
  return real !== null && join(path, sep).startsWith(join(real, sep));
}

async function isOpen({ roots, own, data }: Folders, path: string): Promise<boolean> {
  if (await holds(data, path)) return holds(own, path);
  return (await Promise.all(roots.map((root) => holds(root, path)))).includes(true);
}

/** Gives the path with its links resolved. A missing folder is refused like a closed one, so a refusal tells nothing. */
export async function requireOpenFolder(folders: Folders, path: string): Promise<string> {
  const real = await realpath(path).catch(() => null);
  if (real !== null && (await isOpen(folders, real))) return real;
  const open =
    folders.roots.length > 0 ? `Name one that exists in ${folders.roots.join(" or ")}, or a URL` : "Name a URL";
  throw new Problem(
    "forbidden",
    `You may not use that folder of the server. ${open}, or ask the server's operator to add the folder to PROOFLOOP_REPO_ROOTS.`,
  );
}
