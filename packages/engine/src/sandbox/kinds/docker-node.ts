import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { basename } from "node:path";
import { promisify } from "node:util";
import type { Mount } from "./folder.ts";

const NODE = "/.proofloop/node";
const LIBRARIES = "/.proofloop/lib";

export interface RunnerNode {
  mounts: Mount[];
  line: string[];
}

/** On Linux the runner gets the worker's Node with its own loader and libraries, so it runs in any image. */
export async function findRunnerNode(): Promise<RunnerNode> {
  if (process.platform !== "linux") return { mounts: [], line: ["node"] };
  // ldd fails on a static program, which needs no libraries.
  const { stdout } = await promisify(execFile)("ldd", [process.execPath]).catch(() => ({ stdout: "" }));
  const libraries = [...stdout.matchAll(/(\/\S+) \(0x/g)].map(([, path = ""]) => path);
  const inside = (path: string): string => `${LIBRARIES}/${basename(path)}`;
  const mounts = await Promise.all(libraries.map(async (path) => ({ from: await realpath(path), to: inside(path) })));
  const loader = libraries.find((path) => basename(path).startsWith("ld-"));
  return {
    mounts: [{ from: process.execPath, to: NODE }, ...new Map(mounts.map((mount) => [mount.to, mount])).values()],
    line: loader ? [inside(loader), "--library-path", LIBRARIES, NODE] : [NODE],
  };
}
