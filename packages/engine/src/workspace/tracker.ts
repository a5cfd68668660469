import type { Overlay, Snapshot, Workspace } from "../ports/workspace.ts";
import { type Checkpoint, Problem } from "../protocol/index.ts";
import { ALWAYS_PASSED_OVER } from "./checkout.ts";
import { createDiskState, type Maker } from "./disk-state.ts";
import { isSafePath, nameOf } from "./paths.ts";
import { differences, type SnapshotParts, takeSnapshot, versionIn } from "./snapshot.ts";

export interface Tracker extends Pick<Workspace, "snapshot" | "restore"> {
  /** Credits what has changed since the last scan to `maker`. */
  scan(maker: Maker): Promise<void>;
}

/** Past this many in one snapshot, more names tell nobody anything. */
const MAX_LEFT_OUT = 200;

/** Lays the overlay over a sandbox that holds the rest of the base, and follows the files from then on. */
export async function startTracker(given: Omit<SnapshotParts, "disk">): Promise<Tracker> {
  const { sandbox, base, overlay } = given;
  const disk = createDiskState(base.files);
  const parts = { ...given, disk };
  /** Why each path was last said to be left out. */
  const told = new Map<string, string>();

  async function scan(maker: Maker, paths?: string[]): Promise<void> {
    disk.absorb(await sandbox.scan(paths), maker);
  }

  async function put(files: Overlay): Promise<void> {
    for (const [path, version] of files) {
      if (version) continue;
      await sandbox.remove(path);
      disk.set({ path, version, size: 0 });
    }
    for (const [path, version] of files) {
      if (!version) continue;
      const bytes = await base.bytesOf(version);
      const written = await sandbox.write(path, bytes, version.mode);
      if ("failure" in written) {
        throw new Problem("execution_error", `${path} could not be put in the workspace (${written.failure}).`);
      }
      disk.set({ path, version, size: bytes.length });
    }
  }

  function untold(leftOut: Snapshot["leftOut"]): Snapshot["leftOut"] {
    const news = leftOut.filter(({ path, reason }) => told.get(path) !== reason);
    for (const { path, reason } of news) told.set(path, reason);
    return news.slice(0, MAX_LEFT_OUT);
  }

  async function undo(checkpoint: Checkpoint, includes: (path: string) => boolean): Promise<void> {
    const paths = differences(checkpoint, parts)
      .map(({ path }) => path)
      // A new file that was left out has no other copy, so it stays as an ignored one does.
      .filter((path) => includes(path) && isSafePath(path) && !(told.has(path) && !versionIn(checkpoint, path, base)));
    if (paths.length === 0) return;
    await put(new Map(paths.map((path) => [path, versionIn(checkpoint, path, base)])));
    await scan("agent");
  }

  await put(overlay);
  await sandbox.watch({
    files: [...new Map([...base.files, ...overlay])].flatMap(([path, version]) => (version ? [[path, version]] : [])),
    exclude: ALWAYS_PASSED_OVER,
    opaqueFolders: base.submodules,
  });

  return {
    scan,
    async snapshot(checkpoint, { written, newFilesAreGenerated, keys = [] } = {}) {
      const isNarrow = written !== undefined && nameOf(written) !== ".gitignore";
      await scan(newFilesAreGenerated ? "check" : "agent", isNarrow ? [written].filter(isSafePath) : undefined);
      if (written !== undefined) disk.claim(written);
      const { updates, leftOut } = await takeSnapshot(checkpoint, { ...parts, keys });
      for (const { path, after } of updates) if (after) told.delete(path);
      if (written !== undefined && !disk.at(written).version) {
        leftOut.unshift({ path: written, reason: base.refusal(written) ?? "ignored" });
      }
      return { updates, leftOut: untold(leftOut) };
    },
    async restore(checkpoint, paths) {
      if (paths) {
        const files = paths.map((path) => [path, versionIn(checkpoint, path, base)] as const);
        return put(new Map(files));
      }
      await scan("agent");
      // These go first, since they decide which of the other files are ignored and so must stay.
      await undo(checkpoint, (path) => nameOf(path) === ".gitignore");
      await undo(checkpoint, () => true);
    },
  };
}
