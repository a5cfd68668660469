import { homedir } from "node:os";

/** For a path that no shell has read, as in a form, a file or a variable. */
export function expandTilde(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}
