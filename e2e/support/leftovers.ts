import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Product } from "./product.ts";

export interface Leftovers {
  containers: string[];
  processes: string[];
  groups: string[];
  folders: string[];
}

export const NO_LEFTOVERS: Leftovers = { containers: [], processes: [], groups: [], folders: [] };

function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // The process has ended.
    return "";
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

function containersWith(mount: string): string[] {
  const args = ["ps", "--all", "--no-trunc", "--format", "{{.ID}} {{.Mounts}}"];
  return execFileSync("docker", args, { encoding: "utf8" })
    .split("\n")
    .filter((row) => row.includes(mount));
}

/** Without the root group, which is where a process appears while it exits. */
function groupsOf(pid: string): string[] {
  return [...procFile(pid, "cgroup").matchAll(/^\d+:([^:]*):(\/.+)$/gm)].map(([, controller = "", path = ""]) =>
    join("/sys/fs/cgroup", controller, path),
  );
}

/**
 * Finds what a server's enclosed sandboxes hold on this machine, by their mounts and not by the product's own labels.
 * A control group is known only through a process in it, so those that any call has seen are remembered.
 */
export function watchLeftovers({ home }: Product, { docker }: { docker: boolean }): () => Leftovers {
  const mount = join(basename(dirname(home)), basename(home), "workspaces");
  const shared = groupsOf("self");
  const groups = new Set<string>();
  return () => {
    const pids = namesIn("/proc").filter((pid) => /^\d+$/.test(pid) && procFile(pid, "mountinfo").includes(mount));
    for (const group of pids.flatMap(groupsOf)) if (!shared.includes(group)) groups.add(group);
    return {
      containers: docker ? containersWith(mount) : [],
      processes: pids.map((pid) => procFile(pid, "cmdline").replaceAll("\0", " ").trim()),
      groups: [...groups].filter((group) => existsSync(group)),
      folders: namesIn(join(home, "workspaces")),
    };
  };
}
