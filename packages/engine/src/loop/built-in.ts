import { readFile } from "node:fs/promises";
import { assetPath } from "../support/assets.ts";

/** A file of the default team, by its path in a project's `.claude-looper`. */
export function readBuiltIn(path: string): Promise<Buffer> {
  return readFile(assetPath("prompts", "loop", path));
}
