import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "../paths.mjs";

const NOT_SOURCE = /^(node_modules|\.next|vs|next-env\.d\.ts)$|\.(test\.ts|tsbuildinfo)$/;

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  const names = readdirSync(join(root, path)).filter((name) => !NOT_SOURCE.test(name));
  return names.sort().flatMap((name) => filesUnder(join(path, name)));
}

/**
 * By content rather than by date, which a checkout or a copy changes.
 * @param {string[]} paths
 */
export function fingerprint(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesUnder)) hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  return hash.digest("hex");
}
