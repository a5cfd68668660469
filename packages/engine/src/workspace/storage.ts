import { createHash, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { runUtility } from "../support/launcher/index.ts";

/** Folders that are built once, never changed, and dropped when they have been unused for longest. */
interface Shelf {
  find(key: string): Promise<string | null>;
  /** The folder appears whole or not at all. Of two that are added at once, the first stays. */
  add(key: string, fill: (folder: string) => Promise<void>): Promise<string>;
}

/** The part of the data folder that holds copies of repositories. All of it can be rebuilt. */
export interface Storage {
  /** The name of what is kept for this user. Nothing is shared, or a commit's id would open another's repository. */
  nameFor(key: string): string;
  /** A new folder, which `reap` removes if this process dies first. */
  scratch(): Promise<string>;
  withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result>;
  shelf(name: string, capacity: number): Shelf;
  reap(): Promise<void>;
}

export function keyOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}

export async function writeTree(folder: string, files: Record<string, string | Buffer>): Promise<void> {
  await Promise.all(
    Object.entries(files).map(async ([path, content]) => {
      await mkdir(path.endsWith("/") ? join(folder, path) : dirname(join(folder, path)), { recursive: true });
      if (!path.endsWith("/")) await writeFile(join(folder, path), content);
    }),
  );
}

/** Unlike `fs.rm`, `rm` can't be led out by a link swapped in meanwhile, and keeps a big tree off Node's threads. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<unknown> => runUtility("rm", ["-rf", folder]);
  await remove().catch(async () => {
    // Go makes the folders of its module cache read-only.
    await runUtility("chmod", ["-R", "u+rwX", folder]).catch(() => {});
    await remove();
  });
}

export function createStorage(home: string, user: string): Storage {
  const root = resolve(home, "workspaces");
  const owner = `${randomBytes(6).toString("hex")}-`;
  const nameFor: Storage["nameFor"] = (key) => keyOf(user, key);

  async function scratch(): Promise<string> {
    await mkdir(root, { recursive: true });
    return mkdtemp(join(root, owner));
  }

  async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = await scratch();
    try {
      return await use(folder);
    } finally {
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  function shelf(name: string, capacity: number): Shelf {
    const place = resolve(home, name);
    const entryOf = (key: string): string => join(place, nameFor(key));
    return {
      find: (key) =>
        utimes(entryOf(key), new Date(), new Date()).then(
          () => entryOf(key),
          () => null,
        ),
      add: (key, fill) =>
        withScratch(async (folder) => {
          const [built, entry] = [join(folder, "new"), entryOf(key)];
          await Promise.all([mkdir(built), mkdir(place, { recursive: true, mode: 0o700 })]);
          await fill(built);
          await rename(built, entry).catch((error) => {
            if (!existsSync(entry)) throw error;
          });
          // Moved out first, so that a crash can't leave half an entry. Another task may have been quicker.
          for (const old of (await newestFirst(place)).filter((other) => other !== nameFor(key)).slice(capacity - 1)) {
            await rename(join(place, old), join(folder, old)).catch(() => {});
          }
          return entry;
        }),
    };
  }

  /** The data folder is locked, so every other owner is dead. */
  async function reap(): Promise<void> {
    for (const name of await readdir(root).catch(() => [])) {
      // A killed server's git may still be writing there. That must not stop this start, and the next tries again.
      if (!name.startsWith(owner)) await removeFolder(join(root, name)).catch(() => {});
    }
  }

  return { nameFor, scratch, withScratch, shelf, reap };
}

export async function newestFirst(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const dated = await Promise.all(
    names.map(async (name) => ({ name, time: (await stat(join(folder, name)).catch(() => null))?.mtimeMs ?? 0 })),
  );
  return dated.sort((a, b) => b.time - a.time).map(({ name }) => name);
}
