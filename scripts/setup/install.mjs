import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../paths.mjs";
import { run } from "./run.mjs";

/**
 * @param {string} path
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function lockedPackages(path) {
  return existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), "utf8")).packages : {};
}

/** Asks npm's own record of what it installed, so that an install made by hand counts too. */
export function isInstalled() {
  const installed = lockedPackages("node_modules/.package-lock.json");
  return Object.entries(lockedPackages("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

export async function install() {
  console.error("Installing packages…");
  // An npm that packs or installs this clone passes its own flags on in the environment.
  const here = ["--no-global", "--location=project", "--no-dry-run", "--include=dev"];
  await run("npm", ["ci", ...here, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
}
