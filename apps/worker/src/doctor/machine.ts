import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { access, constants, stat, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { messageOf } from "@proofloop/engine/protocol";
import type { Config } from "../config.ts";
import { type Finding, findingsOf } from "./finding.ts";

const GIGABYTE = 1024 ** 3;
const LOW_DISK_BYTES = 2 * GIGABYTE;
const FULL_DISK_BYTES = 0.1 * GIGABYTE;

function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}

function checkNode(): Finding {
  const { ok, fail } = findingsOf("node");
  const isRecent = isAtLeast(process.versions.node, "20.19");
  return isRecent ? ok(process.version) : fail(`This is Node ${process.version}. Install 20.19 or later.`);
}

/** An older git passes over the settings that it doesn't know, so nothing else would tell. */
function judgeGit(named: string): Finding {
  const { ok, warn, fail } = findingsOf("git");
  const version = /\d+\.\d+/.exec(named)?.[0] ?? "0";
  if (isAtLeast(version, "2.37")) return ok(named);
  const fix = "Install git 2.37 or later.";
  return isAtLeast(version, "2.31")
    ? warn(`With ${named}, a repository's host name can lead to another address than was checked. ${fix}`)
    : fail(`With ${named}, GitHub tokens are not sent, and redirects lead past the check of a host. ${fix}`);
}

function checkGit({ env }: Config): Promise<Finding> {
  const { fail } = findingsOf("git");
  return promisify(execFile)("git", ["--version"], { env, timeout: 30_000 }).then(
    ({ stdout }) => judgeGit(stdout.trim()),
    (error: unknown) => fail(`Git could not be started (${messageOf(error)}). Install it and put it on PATH.`),
  );
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

async function checkDataFolder({ home }: Config): Promise<Finding> {
  const { ok, warn, fail } = findingsOf("data folder");
  const existing = nearestExisting(home);
  try {
    const stats = await stat(existing);
    if (!stats.isDirectory()) throw new Error(`${existing} is not a folder`);
    await access(existing, constants.W_OK | constants.X_OK);
    if (existing !== home) return ok(`${home} will be made at the first start`);
    const isOpen = (stats.mode & 0o044) !== 0;
    return isOpen ? warn(`Other users of this machine can read ${home}. Close it with chmod 700.`) : ok(home);
  } catch (error) {
    return fail(
      `${home} can't be written (${messageOf(error)}). Set PROOFLOOP_HOME to a folder that you may write to.`,
    );
  }
}

async function checkDisk({ home }: Config): Promise<Finding> {
  const { ok, warn, fail } = findingsOf("disk");
  const { bavail, bsize } = await statfs(nearestExisting(home));
  const bytes = bavail * bsize;
  const free = `${(bytes / GIGABYTE).toFixed(1)} GiB free`;
  if (bytes >= LOW_DISK_BYTES) return ok(free);
  const say = bytes < FULL_DISK_BYTES ? fail : warn;
  return say(`Only ${free} for ${home}. Make room, or set PROOFLOOP_HOME to a folder on a larger disk.`);
}

export function checkMachine(config: Config): Promise<Finding[]> {
  return Promise.all([checkNode(), checkGit(config), checkDataFolder(config), checkDisk(config)]);
}
