import { statfsSync } from "node:fs";
import { isProblem, messageOf, Problem } from "../protocol/index.ts";

/** Room for the largest single write to the database, with the 16 MiB by which its journal grows. */
const RESERVE_MIB = 100;

/** In Node's words, or in those of git and other programs. */
const NO_SPACE = /no space left on device|disk quota exceeded|\bEDQUOT\b/i;

export const DISK_IS_FULL = `The disk that holds the data folder has less than ${RESERVE_MIB} MiB free, or no free inode.`;

/** Some network file systems give zero for every figure, and a folder that is gone is another fault. */
export function isDiskFull(folder: string): boolean {
  try {
    const { blocks, bavail, bsize, files, ffree } = statfsSync(folder);
    return (blocks > 0 && bavail * bsize < RESERVE_MIB * 1024 ** 2) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}

export function fullDisk(cause = DISK_IS_FULL): Problem {
  return new Problem("disk_full", `${cause} The work so far is kept. Make room on the server's disk, and resume.`);
}

/** Other problems quote a provider, a remote or a command, whose disk need not be the server's. */
export function namingFullDisk(error: unknown): unknown {
  const isLocal = !isProblem(error) || error.code === "repository_error" || error.code === "sandbox_unavailable";
  return isLocal && NO_SPACE.test(messageOf(error)) ? fullDisk("The disk that holds the data folder is full.") : error;
}
