import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { assetPath } from "../support/assets.ts";

const IDENTITY = ["-c", "user.name=Proofloop", "-c", "user.email=proofloop@localhost"];

/** Each user has their own, since the tour delivers a branch to it. */
export function tourFolder(home: string, owner: string): string {
  return join(home, "tour", createHash("sha256").update(owner).digest("hex").slice(0, 12));
}

/** The tour's repository in the data folder, made on first use. */
export async function tourRepository(home: string, owner: string): Promise<string> {
  const path = join(tourFolder(home, owner), "split-bill");
  if (existsSync(path)) return path;
  await mkdir(dirname(path), { recursive: true });
  const draft = await mkdtemp(`${path}-`);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]): Promise<unknown> => promisify(execFile)("git", args, { cwd: draft, env });
  try {
    await cp(assetPath("tour", "repository"), draft, { recursive: true });
    await git("init", "--initial-branch", "main");
    await git("add", "--all");
    await git(...IDENTITY, "commit", "--message", "Split a bill evenly");
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    // Another tour, started in the same moment, may have got there first.
    if (!existsSync(path)) throw error;
  }
  return path;
}
