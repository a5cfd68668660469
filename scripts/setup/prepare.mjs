import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../paths.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { install, isInstalled } from "./install.mjs";
import { withLock } from "./lock.mjs";
import { steps } from "./steps.mjs";

const stamps = join(root, ".setup");

function requireNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return;
  throw new Error(`Proofloop needs Node 20.19 or later, and this is ${process.version}. Install a newer Node.`);
}

/** @param {import("./steps.mjs").Step} step */
async function bringUpToDate({ name, doing, inputs, output, run }) {
  const stamp = join(stamps, name);
  const wanted = fingerprint(inputs);
  if (existsSync(join(root, output)) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.error(`${doing}…`);
  rmSync(stamp, { force: true });
  await run();
  writeFileSync(stamp, wanted);
}

/**
 * Installs and builds whatever is missing or stale. It writes only to standard error, because a command's output follows.
 * @param {{ pages: boolean }} needs
 */
export async function prepareClone({ pages }) {
  try {
    requireNode();
    mkdirSync(stamps, { recursive: true });
    await withLock(join(stamps, "lock"), async () => {
      if (!isInstalled()) await install();
      for (const step of steps) if (pages || step.name !== "pages") await bringUpToDate(step);
    });
  } catch (error) {
    console.error(`proofloop: ${error instanceof Error ? error.message : error}`);
    process.exit(1);
  }
}
