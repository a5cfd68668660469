import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import type { FileFailure, FolderEntry } from "../../ports/sandbox.ts";
import { NO_BYTES } from "../wire/frames.ts";
import type { Replies, Reply, Requests } from "../wire/messages.ts";

const MAX_LINKS = 40;
const MAX_ENTRIES = 100_000;

const FAILURES: Record<string, FileFailure> = {
  ENOENT: "missing",
  EISDIR: "is_folder",
  ENOTDIR: "not_folder",
  EEXIST: "not_folder",
  OUTSIDE: "outside",
  ENOSPC: "too_large",
  EFBIG: "too_large",
};

export function failureOf(error: unknown): { failure: FileFailure } {
  return { failure: FAILURES[(error as NodeJS.ErrnoException).code ?? ""] ?? "unreadable" };
}

function fault(code: string): Error {
  return Object.assign(new Error(code), { code });
}

function isInside(root: string, place: string): boolean {
  return place === root || place.startsWith(`${root}/`);
}

/** Where a path really leads, also through links to what does not exist yet. Throws when that is not in `root`. */
export function locate(root: string, path: string, lastLink: "follow" | "read"): string {
  const parts = path.split("/");
  let place = isAbsolute(path) ? "/" : root;
  let links = 0;
  for (let part = parts.shift(); part !== undefined; part = parts.shift()) {
    const next = join(place, part);
    if (!isInside(root, next) && !isInside(next === "/" ? "" : next, root)) throw fault("OUTSIDE");
    const follows = parts.length > 0 || lastLink === "follow";
    if (!follows || !fs.lstatSync(next, { throwIfNoEntry: false })?.isSymbolicLink()) {
      place = next;
      continue;
    }
    if (++links > MAX_LINKS) throw fault("ELOOP");
    const target = fs.readlinkSync(next);
    if (isAbsolute(target)) place = "/";
    parts.unshift(...target.split("/"));
  }
  if (!isInside(root, place)) throw fault("OUTSIDE");
  return place;
}

export function readFile(root: string, { path, maxBytes, link }: Requests["read"]): Reply<"read"> {
  try {
    const place = locate(root, path, link);
    const stats = fs.lstatSync(place);
    if (stats.isDirectory()) throw fault("EISDIR");
    if (!stats.isFile() && !stats.isSymbolicLink()) throw fault("EINVAL");
    if (stats.size > maxBytes) return { value: { failure: "too_large", size: stats.size }, bytes: NO_BYTES };
    const found = relative(root, place);
    if (stats.isSymbolicLink())
      return { value: { path: found, mode: "120000" }, bytes: fs.readlinkSync(place, "buffer") };
    // Without blocking, in case a named pipe has just taken the file's place.
    const file = fs.openSync(place, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW);
    try {
      const bytes = fs.readFileSync(file);
      if (bytes.length > maxBytes) return { value: { failure: "too_large", size: bytes.length }, bytes: NO_BYTES };
      return { value: { path: found, mode: stats.mode & 0o100 ? "100755" : "100644" }, bytes };
    } finally {
      fs.closeSync(file);
    }
  } catch (error) {
    return { value: failureOf(error), bytes: NO_BYTES };
  }
}

/** A file appears whole or not at all, and other names of the old one keep their bytes. */
function replace(place: string, create: (draft: string) => void): void {
  const draft = join(dirname(place), ".proofloop-draft");
  fs.mkdirSync(dirname(place), { recursive: true });
  fs.rmSync(draft, { force: true });
  try {
    create(draft);
    if (fs.lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(place, { recursive: true });
    fs.renameSync(draft, place);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

function keptPermissions(place: string): number {
  const stats = fs.lstatSync(place, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw fault("EISDIR");
  if (stats && !stats.isFile()) throw fault("EINVAL");
  return stats ? stats.mode & 0o777 : 0o644;
}

export function writeFile(root: string, { path, mode }: Requests["write"], bytes: Buffer): Replies["write"] {
  try {
    const place = locate(root, path, mode ? "read" : "follow");
    if (place === root) throw fault("EISDIR");
    const permissions = mode ? Number.parseInt(mode.slice(3), 8) : keptPermissions(place);
    replace(place, (draft) => {
      if (mode === "120000") return fs.symlinkSync(bytes, draft);
      fs.writeFileSync(draft, bytes, { flag: "wx" });
      fs.chmodSync(draft, permissions);
    });
    return { path: relative(root, place) };
  } catch (error) {
    return failureOf(error);
  }
}

/** A path that leads nowhere in the workspace holds nothing to remove. */
export function removeFile(root: string, path: string): null {
  try {
    const place = locate(root, path, "read");
    if (place !== root) fs.rmSync(place, { recursive: true, force: true });
  } catch (error) {
    if (failureOf(error).failure === "unreadable") throw error;
  }
  return null;
}

function describeEntry(folder: string, name: string): FolderEntry[] {
  const stats = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
  if (!stats) return [];
  if (stats.isDirectory()) return [{ name, kind: "folder", size: 0 }];
  return [{ name, kind: stats.isSymbolicLink() ? "link" : "file", size: stats.size }];
}

export function listFolder(root: string, path: string): Replies["list"] {
  try {
    const folder = locate(root, path, "follow");
    const names = fs.readdirSync(folder).sort();
    if (names.length > MAX_ENTRIES) return { failure: "too_large" };
    return { entries: names.flatMap((name) => describeEntry(folder, name)) };
  } catch (error) {
    return failureOf(error);
  }
}
