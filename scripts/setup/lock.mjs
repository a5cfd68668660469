import { readlinkSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

/**
 * A link is made in one step with its target, so it can never be seen without its owner's process id.
 * @param {string} path
 */
function tryLock(path) {
  try {
    symlinkSync(String(process.pid), path);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
  }
  try {
    const owner = Number(readlinkSync(path));
    // In a container, a restart can give this process the id of the one that died.
    if (owner === process.pid) rmSync(path);
    else process.kill(owner, 0);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "ESRCH") rmSync(path, { force: true });
  }
  return false;
}

/**
 * Instances that start together from one clone set it up one after the other.
 * @param {string} path
 * @param {() => Promise<void>} work
 */
export async function withLock(path, work) {
  for (let tries = 1; !tryLock(path); tries++) {
    if (tries === 20)
      console.error(`Waiting for another process to set up this clone. If there is none, delete ${path}.`);
    await setTimeout(100);
  }
  try {
    await work();
  } finally {
    rmSync(path, { force: true });
  }
}
