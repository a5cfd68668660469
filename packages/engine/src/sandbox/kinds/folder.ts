import { existsSync } from "node:fs";
import { chmod, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { assetPath } from "../../support/assets.ts";
import { runUtility } from "../../support/launcher/index.ts";
import type { RunnerPaths } from "../wire/messages.ts";

export const CERTIFICATES_FILE = "certificates.pem";

/** The user that runs commands when the worker is root. */
export const NOBODY = 65534;
export const workerIsRoot = process.getuid?.() === 0;

/** The same in every enclosed sandbox, so caches and virtualenvs can be copied between them. */
export const INSIDE = {
  paths: {
    work: "/workspace",
    home: "/home/sandbox",
    tmp: "/tmp",
    pipes: "/dev/shm",
    ripgrep: "/.proofloop/rg",
  } satisfies RunnerPaths,
  certificates: `/.proofloop/${CERTIFICATES_FILE}`,
  runner: "/.proofloop/runner.cjs",
};

export interface Mount {
  from: string;
  to: string;
  writable?: boolean;
}

export function sandboxMounts(folder: string): Mount[] {
  return [
    { from: join(folder, "work"), to: INSIDE.paths.work, writable: true },
    { from: join(folder, "home"), to: INSIDE.paths.home, writable: true },
    { from: join(folder, "tmp"), to: INSIDE.paths.tmp, writable: true },
    { from: join(folder, CERTIFICATES_FILE), to: INSIDE.certificates },
    { from: assetPath("dist", "runner.cjs"), to: INSIDE.runner },
    { from: rgPath, to: INSIDE.paths.ripgrep },
  ];
}

/** One that has gone since the start, as after an update, must not keep every sandbox from opening. */
export function inPlace(paths: string[]): Mount[] {
  return paths.filter(existsSync).map((path) => ({ from: path, to: path }));
}

function writableFolders(folder: string): string[] {
  return ["work", "home", "tmp"].map((name) => join(folder, name));
}

async function writeForAll(path: string, text: string): Promise<void> {
  await writeFile(path, text);
  await chmod(path, 0o644);
}

/** Programs ask for their user's name and home, and an image does not know the worker's user. */
export function accountFiles(uid: number, gid: number): Record<string, string> {
  return { passwd: `sandbox:x:${uid}:${gid}::${INSIDE.paths.home}:/bin/bash\n`, group: `sandbox:x:${gid}:\n` };
}

export function writeEtcFiles(folder: string, files: Record<string, string>): Promise<Mount[]> {
  const written = Object.entries(files).map(async ([name, text]) => {
    await writeForAll(join(folder, name), text);
    return { from: join(folder, name), to: `/etc/${name}` };
  });
  return Promise.all(written);
}

export async function furnish(folder: string, certificates: string): Promise<void> {
  for (const path of writableFolders(folder)) await mkdir(path, { recursive: true });
  await writeForAll(join(folder, CERTIFICATES_FILE), certificates);
}

/** Gives a root worker's files to the sandbox's user, except those with another name, which may lie elsewhere. */
export async function handOver(folder: string): Promise<void> {
  if (!workerIsRoot) return;
  const ours = ["!", "-uid", `${NOBODY}`, "(", "-type", "d", "-o", "-links", "1", ")"];
  await runUtility("find", [
    ...writableFolders(folder),
    ...ours,
    "-exec",
    "chown",
    "-h",
    `${NOBODY}:${NOBODY}`,
    "{}",
    "+",
  ]);
}
