import { constants, createWriteStream } from "node:fs";
import { copyFile, open, readdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sandbox } from "../ports/sandbox.ts";
import type { Base, FileVersion, ProjectSettings } from "../protocol/index.ts";
import { quoted } from "../support/shell-quote.ts";
import { foldersOf, nameOf } from "./paths.ts";
import { keyOf, type Storage } from "./storage.ts";

/** Both steps only save time, so when one fails, setup just runs cold. */
export interface DependencyCache {
  /** Whether there was something to restore, and all of it arrived. */
  restore(signal: AbortSignal): Promise<boolean>;
  /** `isClean` is asked once the archives are made. */
  save(signal: AbortSignal, isClean: () => boolean): Promise<void>;
}

interface Parts {
  sandbox: Sandbox;
  /** The sandbox's HOME, as the host sees it. */
  home: string;
  files: ReadonlyMap<string, FileVersion>;
  origin: Base["origin"];
  settings: ProjectSettings;
  storage: Storage;
}

const MAX_ENTRIES = 8;
const MAX_ARCHIVE_BYTES = 2 * 1024 ** 3;
const MAX_PACKAGE_FOLDERS = 500;
const TIMEOUT_MS = 5 * 60_000;
const MANIFEST = new RegExp(
  [
    /package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-.+\.yaml|\.npmrc|\.yarnrc(\.yml)?|.+\.lockb?|.+\.patch/,
    /pyproject\.toml|setup\.(py|cfg)|.*requirements.*\.txt|Pipfile|go\.(mod|sum|work)|Cargo\.toml/,
    /Gemfile|pom\.xml|.+\.gradle(\.kts)?|composer\.json/,
  ]
    .map(({ source }) => `^(${source})$`)
    .join("|"),
);
const HOME_CACHES = [
  ...[".npm/_cacache", ".cache", ".local/share/pnpm/store", ".yarn/berry/cache", ".bun/install/cache"],
  ...[".cargo/registry", ".cargo/git", "go/pkg/mod", ".m2/repository", ".gradle/caches"],
];

/** The sandbox packs and unpacks the archives itself, so the worker never walks a tree that a command can write. */
export function createDependencyCache({ sandbox, home, files, origin, settings, storage }: Parts): DependencyCache {
  const shelf = storage.shelf("dependencies", MAX_ENTRIES);
  const manifests = [...files].filter(([path]) => MANIFEST.test(nameOf(path))).sort(([a], [b]) => (a < b ? -1 : 1));
  const runtime = sandbox.kind === "docker" ? settings.image : process.version;
  const key = keyOf(origin, manifests, settings.setup, settings.env, sandbox.kind, runtime);
  const archives = [
    { name: ".proofloop-home.tar", from: '"$HOME"', folders: HOME_CACHES },
    { name: ".proofloop-work.tar", from: ".", folders: untrackedModuleFolders([...files.keys()]) },
  ];

  async function succeeds(line: string, signal: AbortSignal): Promise<boolean> {
    return (await sandbox.run({ line, timeoutMs: TIMEOUT_MS, signal })).exitCode === 0;
  }

  async function restore(signal: AbortSignal): Promise<boolean> {
    const entry = await shelf.find(key);
    if (!entry) return false;
    const held = await readdir(entry);
    for (const { name, from, folders } of archives.filter((archive) => held.includes(archive.name))) {
      await copyFile(join(entry, name), join(home, name), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      // Half a package would pass for an installed one.
      const undo = `rm -rf ${folders.map((folder) => quoted(`./${folder}`)).join(" ")}`;
      if (!(await succeeds(`cd ${from} && { tar -xf "$HOME/${name}" || { ${undo}; false; }; }`, signal))) return false;
    }
    return true;
  }

  async function save(signal: AbortSignal, isClean: () => boolean): Promise<void> {
    const lines = archives.map(({ name, from, folders }) => {
      const gather = `for f in ${folders.map((folder) => quoted(`./${folder}`)).join(" ")}`;
      const present = `${gather}; do if [ -d "$f" ] && [ ! -L "$f" ]; then set -- "$@" "$f"; fi; done`;
      return `(cd ${from} && ${present} && { [ $# = 0 ] || tar -cf "$HOME/${name}" "$@"; })`;
    });
    if (!(await succeeds(lines.join(" && "), signal))) return;
    const made = (await readdir(home)).filter((name) => archives.some((archive) => archive.name === name));
    if (made.length === 0) return;
    await shelf.add(key, async (entry) => {
      for (const name of made) await copyPlainFile(join(home, name), join(entry, name));
      if (!isClean()) throw new Error("The workspace was used while its dependencies were being saved.");
    });
  }

  async function tidily<Result>(work: Promise<Result>, otherwise: Result, signal: AbortSignal): Promise<Result> {
    const result = await work.catch(() => otherwise);
    await Promise.allSettled(archives.map(({ name }) => rm(join(home, name))));
    signal.throwIfAborted();
    return result;
  }

  return {
    restore: (signal) => tidily(restore(signal), false, signal),
    save: (signal, isClean) => tidily(save(signal, isClean), undefined, signal),
  };
}

function untrackedModuleFolders(paths: string[]): string[] {
  const tracked = new Set(paths.filter((path) => path.includes("node_modules/")).flatMap(foldersOf));
  const packages = paths.filter((path) => nameOf(path) === "package.json" && !path.includes("node_modules/"));
  const folders = new Set(["node_modules", ...packages.map((path) => posix.join(path, "../node_modules"))]);
  return [...folders].filter((folder) => !tracked.has(folder)).slice(0, MAX_PACKAGE_FOLDERS);
}

async function copyPlainFile(from: string, to: string): Promise<void> {
  const file = await open(from, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile() || stats.size > MAX_ARCHIVE_BYTES) throw new Error(`${from} can't be cached.`);
    const reading = file.createReadStream({ end: stats.size, highWaterMark: 1024 * 1024 });
    await pipeline(reading, createWriteStream(to));
  } finally {
    await file.close();
  }
}
