import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

function findInstallation(folder: string): string {
  if (existsSync(join(folder, "prisma", "schema.prisma"))) return folder;
  if (dirname(folder) === folder) throw new Error("This copy of Proofloop is incomplete: it has no prisma folder.");
  return findInstallation(dirname(folder));
}

// This module runs from its source in tests and from a bundle otherwise, at different depths.
const installation = findInstallation(import.meta.dirname);

/** A file or folder that ships with Proofloop, such as `prompts` or `dist/runner.cjs`. */
export function assetPath(...parts: string[]): string {
  return join(installation, ...parts);
}
