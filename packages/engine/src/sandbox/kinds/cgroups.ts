import { mkdir, readdir, readFile, rmdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { SandboxLimits } from "./kind.ts";

// Limits on a whole bubblewrap sandbox, where the worker may make version 1 control groups.

const PREFIX = "proofloop-";

export interface Group {
  controller: string;
  folder: string;
}

/** New groups go below the worker's own, so that the limits on the worker bind its sandboxes too. */
async function ownGroups(): Promise<Group[]> {
  const table = await readFile("/proc/self/cgroup", "utf8").catch(() => "");
  return [...table.matchAll(/^\d+:(memory|pids|cpu)(?:,cpuacct)?:(.*)$/gm)].map(([, controller = "", path = ""]) => ({
    controller,
    folder: join("/sys/fs/cgroup", controller, path),
  }));
}

function settingOf(controller: string, limits: SandboxLimits): [file: string, value: number] {
  if (controller === "memory") return ["memory.limit_in_bytes", limits.memoryBytes];
  return controller === "pids" ? ["pids.max", limits.processes] : ["cpu.cfs_quota_us", limits.cpus * 100_000];
}

/** The groups that the host let us make, which may be none. */
export async function createGroups(mark: string, limits: SandboxLimits): Promise<Group[]> {
  const attempts = (await ownGroups()).map(async ({ controller, folder: parent }) => {
    const folder = join(parent, PREFIX + mark);
    const [file, value] = settingOf(controller, limits);
    try {
      await mkdir(folder);
      await writeFile(join(folder, file), String(Math.round(value)));
      return [{ controller, folder }];
    } catch {
      await rmdir(folder).catch(() => {});
      return [];
    }
  });
  return (await Promise.all(attempts)).flat();
}

/** What to put before a command line so that it runs in the groups. */
export function joinGroups(groups: Group[]): [string, ...string[]] {
  const script = 'while [ "$1" != -- ]; do echo 0 >"$1/tasks" || exit; shift; done; shift; exec "$@"';
  return ["/bin/sh", "-c", script, "sh", ...groups.map(({ folder }) => folder), "--"];
}

/** True when there were groups and all are gone, which the kernel allows only once their last process is. */
export async function removeIfEmpty(groups: Group[]): Promise<boolean> {
  const removals = await Promise.allSettled(groups.map(({ folder }) => rmdir(folder)));
  return groups.length > 0 && removals.every(({ status }) => status === "fulfilled");
}

async function removeGroup(folder: string): Promise<void> {
  // A group stays busy for a moment after its last process was killed.
  for (let attempt = 0; attempt < 200; attempt++) {
    const error = await rmdir(folder).catch((caught: NodeJS.ErrnoException) => caught);
    if (error?.code !== "EBUSY") return;
    await sleep(10);
  }
}

export async function removeGroups(matches: (mark: string) => boolean): Promise<void> {
  for (const { folder } of await ownGroups()) {
    for (const name of await readdir(folder).catch(() => [])) {
      if (name.startsWith(PREFIX) && matches(name.slice(PREFIX.length))) await removeGroup(join(folder, name));
    }
  }
}
