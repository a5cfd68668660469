import { createHash } from "node:crypto";
import { closeSync, constants, lstatSync, openSync, readdirSync, readlinkSync, readSync, type Stats } from "node:fs";
import ignore, { type Ignore } from "ignore";
import type { ScannedFile, ScanSetup } from "../../ports/sandbox.ts";
import type { FileVersion } from "../../protocol/index.ts";
import { blobId } from "../../support/blob-id.ts";
import { isSoundPattern } from "../../support/gitignore.ts";

interface KnownFile {
  version: FileVersion;
  /** Null when the file must be hashed again, whatever its times say. */
  stats: Stats | null;
}

/** `prefix` is empty or ends in a slash. `ignoreFiles` go from the deepest to the root's. */
interface Folder {
  prefix: string;
  ignored: boolean;
  ignoreFiles: { prefix: string; rules: Ignore }[];
}

const MAX_IGNORE_FILE_BYTES = 1024 * 1024;
const MAX_CACHED_IGNORE_FILES = 1000;
const piece = Buffer.allocUnsafe(256 * 1024);

/** Finds what differs from the scan before. A new file that git comes to ignore is reported as gone. */
export function createScanner(root: string, setup: ScanSetup): { scan(paths?: string[]): ScannedFile[] } {
  const known = new Map<string, KnownFile>(setup.files.map(([path, version]) => [path, { version, stats: null }]));
  const tracked = new Set(setup.files.flatMap(([path]) => [path, ...prefixesOf(path)]));
  const opaque = new Set(setup.opaqueFolders);
  const excluded = rulesOf(setup.exclude);
  const rulesByText = new Map<string, Ignore>();

  function isIgnored(folder: Folder, path: string): boolean {
    if (folder.ignored || excluded.ignores(path)) return true;
    for (const { prefix, rules } of folder.ignoreFiles) {
      const { ignored, unignored } = rules.test(path.slice(prefix.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  function withOwnRules(folder: Folder): Folder {
    const text = folder.ignored ? null : readIgnoreFile(`${root}/${folder.prefix}.gitignore`);
    if (!text) return folder;
    if (rulesByText.size > MAX_CACHED_IGNORE_FILES) rulesByText.clear();
    // Git passes over a bad pattern too.
    const rules = rulesByText.get(text) ?? rulesOf(text.split(/\r?\n/).filter(isSoundPattern));
    rulesByText.set(text, rules);
    return { ...folder, ignoreFiles: [{ prefix: folder.prefix, rules }, ...folder.ignoreFiles] };
  }

  function enter(parent: Folder, name: string): Folder | null {
    if (name === ".git" || opaque.has(parent.prefix + name)) return null;
    const prefix = `${parent.prefix}${name}/`;
    if (isIgnored(parent, prefix)) return tracked.has(prefix) ? { prefix, ignored: true, ignoreFiles: [] } : null;
    return { prefix, ignored: false, ignoreFiles: parent.ignoreFiles.map((file) => admitting(file, prefix)) };
  }

  function isWatched(folder: Folder, name: string): boolean {
    const path = folder.prefix + name;
    return name !== ".git" && (tracked.has(path) || !isIgnored(folder, path));
  }

  function walk(bare: Folder, found: Set<string>): void {
    const entries = attempt(() => readdirSync(`${root}/${bare.prefix}`, { withFileTypes: true }));
    if (!entries) {
      // A folder that can't be listed has not been emptied.
      for (const path of known.keys()) if (path.startsWith(bare.prefix)) found.add(path);
      return;
    }
    const folder = entries.some(({ name }) => name === ".gitignore") ? withOwnRules(bare) : bare;
    for (const entry of entries) {
      const child = entry.isDirectory() && enter(folder, entry.name);
      if (child) walk(child, found);
      else if (child === false && isWatched(folder, entry.name)) found.add(folder.prefix + entry.name);
    }
  }

  function isReachable(top: Folder, path: string): boolean {
    const names = path.split("/");
    if (names.some((name) => name === "" || name === "." || name === "..")) return false;
    let folder = withOwnRules(top);
    for (const name of names.slice(0, -1)) {
      const child = attempt(() => lstatSync(`${root}/${folder.prefix}${name}`))?.isDirectory() && enter(folder, name);
      if (!child) return false;
      folder = withOwnRules(child);
    }
    return isWatched(folder, path.slice(folder.prefix.length));
  }

  function forget(path: string): ScannedFile | undefined {
    return known.delete(path) ? { path, version: null, size: 0 } : undefined;
  }

  function compare(path: string, now: number): ScannedFile | undefined {
    const before = known.get(path);
    const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    // A name that is not UTF-8 can be listed but not opened. It is reported so that the worker can say so.
    if (!stats && path.includes("\uFFFD")) return note(path, { blob: blobId(Buffer.of()), mode: "100644" }, null);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return forget(path);
    if (before?.stats && sameStats(before.stats, stats)) return undefined;
    const changed = note(path, versionOf(`${root}/${path}`, stats), hasSettled(stats, now) ? stats : null);
    return changed && { ...changed, size: stats.size };
  }

  function note(path: string, version: FileVersion, stats: Stats | null): ScannedFile | undefined {
    const before = known.get(path)?.version;
    known.set(path, { version, stats });
    return before?.blob === version.blob && before.mode === version.mode ? undefined : { path, version, size: 0 };
  }

  return {
    scan(paths) {
      const now = Date.now();
      const top: Folder = { prefix: "", ignored: false, ignoreFiles: [] };
      const found = new Set(paths?.filter((path) => isReachable(top, path)));
      if (!paths) walk(top, found);
      const changes: (ScannedFile | undefined)[] = [];
      for (const path of paths ?? known.keys()) if (!found.has(path)) changes.push(forget(path));
      // A file that can't be read keeps its last version, and the next scan tries again.
      for (const path of found) changes.push(attempt(() => compare(path, now)));
      return changes.filter((change) => change !== undefined);
    },
  };
}

function attempt<Value>(operation: () => Value): Value | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

function prefixesOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

function rulesOf(patterns: string | string[] | Ignore): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** A deeper file can take back a folder that this one ignores, which the library would still hold against its files. */
function admitting(file: Folder["ignoreFiles"][number], prefix: string): Folder["ignoreFiles"][number] {
  const path = prefix.slice(file.prefix.length);
  if (!file.rules.ignores(path)) return file;
  return { prefix: file.prefix, rules: rulesOf(file.rules).add(`!/${path.replace(/[\\*?[]/g, "\\$&")}`) };
}

function sameStats(a: Stats, b: Stats): boolean {
  return (
    a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino && a.mode === b.mode
  );
}

/** A second write within one tick of the file system's clock would leave the times as they are. */
function hasSettled({ ctimeMs }: Stats, now: number): boolean {
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return now - ctimeMs > tickMs;
}

/** The flags and the size hold even if a link, a FIFO or an endless writer takes the file's place meanwhile. */
function readPieces(file: string, size: number, take: (bytes: Buffer) => void): void {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    for (let position = 0; position < size; position += piece.length) {
      take(piece.subarray(0, readSync(descriptor, piece, 0, Math.min(piece.length, size - position), position)));
    }
  } finally {
    closeSync(descriptor);
  }
}

function readIgnoreFile(file: string): string | undefined {
  return attempt(() => {
    const stats = lstatSync(file);
    const pieces: Buffer[] = [];
    if (!stats.isFile() || stats.size > MAX_IGNORE_FILE_BYTES) return undefined;
    readPieces(file, stats.size, (bytes) => pieces.push(Buffer.from(bytes)));
    return new TextDecoder().decode(Buffer.concat(pieces));
  });
}

function versionOf(file: string, stats: Stats): FileVersion {
  if (stats.isSymbolicLink()) return { blob: blobId(readlinkSync(file, "buffer")), mode: "120000" };
  const hash = createHash("sha1").update(`blob ${stats.size}\0`);
  readPieces(file, stats.size, (bytes) => hash.update(bytes));
  return { blob: hash.digest("hex"), mode: stats.mode & constants.S_IXUSR ? "100755" : "100644" };
}
