import { execFile } from "node:child_process";
import { statfs } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunnerSetup } from "../wire/messages.ts";

const TICK_MS = 1000;

function usedBytes(folders: string[]): Promise<number> {
  return new Promise((resolve) => {
    // du fails when a file vanishes under it, and still prints its sums.
    execFile("du", ["-sk", ...folders], (_error, sums) => {
      resolve(sums.split("\n").reduce((total, row) => total + (Number.parseInt(row, 10) || 0) * 1024, 0));
    });
  });
}

async function freeBytes(folder: string): Promise<number> {
  const { bfree, bsize } = await statfs(folder).catch(() => ({ bfree: 0, bsize: 0 }));
  return bfree * bsize;
}

/**
 * Calls `onFull` whenever the sandbox's folders are over the limit and have grown, so a command that frees space may
 * run. Measuring walks every file, so it waits until the disk has lost as much as the sandbox had left.
 */
export async function watchDisk({ paths, diskBytes }: RunnerSetup, onFull: () => Promise<void>): Promise<never> {
  const folders = [paths.work, paths.home, paths.tmp];
  let free = await freeBytes(paths.work);
  let used = 0;
  let room = -1;
  for (;;) {
    await sleep(TICK_MS);
    const before = free;
    free = await freeBytes(paths.work);
    room -= Math.max(0, before - free);
    if (room >= 0) continue;
    const previous = used;
    used = await usedBytes(folders);
    if (used > diskBytes && used > previous) {
      await onFull();
      used = await usedBytes(folders);
    }
    room = Math.max(0, diskBytes - used);
  }
}
