import { gainsKey } from "../keys/redaction.ts";
import type { Sandbox, ScannedFile } from "../ports/sandbox.ts";
import type { Blobs, FileLimits, Overlay, Snapshot } from "../ports/workspace.ts";
import { type Checkpoint, type FileVersion, sameVersion } from "../protocol/index.ts";
import type { BaseFiles } from "./base-files.ts";
import type { DiskState } from "./disk-state.ts";
import { MAX_CHANGED_FILES } from "./limits.ts";
import { type Content, describeChange } from "./patch.ts";
import { nameOf } from "./paths.ts";

type LeftOut = Snapshot["leftOut"][number];
type Secrets = { keys: readonly string[] };

export interface SnapshotParts {
  sandbox: Sandbox;
  base: BaseFiles;
  overlay: Overlay;
  disk: DiskState;
  blobs: Blobs;
  limits: FileLimits;
}

export function versionIn(checkpoint: Checkpoint, path: string, base: BaseFiles): FileVersion | null {
  const change = checkpoint.get(path);
  return change ? change.after : (base.files.get(path) ?? null);
}

/** The files that are not as the checkpoint has them. */
export function differences(checkpoint: Checkpoint, { disk, base }: SnapshotParts): ScannedFile[] {
  return [...new Set([...disk.paths(), ...checkpoint.keys()])]
    .map(disk.at)
    .filter(({ path, version }) => !sameVersion(version, versionIn(checkpoint, path, base)));
}

/** Reads and stores what differs from the checkpoint. A path that is left out keeps the version that it has there. */
export async function takeSnapshot(checkpoint: Checkpoint, parts: SnapshotParts & Secrets): Promise<Snapshot> {
  const { base, limits } = parts;
  const snapshot: Snapshot = { updates: [], leftOut: [] };
  const used = { files: checkpoint.size, bytes: 0 };
  for (const { size } of checkpoint.values()) used.bytes += size;

  // What frees room goes first, then what the change or the base already holds, so a flood of new files is what's cut.
  const rank = ({ path, version }: ScannedFile): number =>
    !version ? 0 : checkpoint.has(path) || base.files.has(path) ? 1 : 2;
  const files = differences(checkpoint, parts).sort((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1));

  for (const file of files) {
    const { path } = file;
    const earlier = checkpoint.get(path);
    const room = { files: MAX_CHANGED_FILES - used.files, bytes: limits.changeBytes - used.bytes };
    if (earlier) Object.assign(room, { files: room.files + 1, bytes: room.bytes + earlier.size });
    const after = await capture(file, room, parts);
    if (after === "unsettled") continue;
    if (typeof after === "string") {
      snapshot.leftOut.push({ path, reason: after });
      continue;
    }
    if (sameVersion(after?.version, versionIn(checkpoint, path, base))) continue;
    if (!after && !base.files.has(path) && (await isOnDisk(path, parts))) {
      snapshot.leftOut.push({ path, reason: "ignored" });
    }
    const update = describeChange(path, await base.store(path), after);
    const stays = !sameVersion(update.before, update.after);
    used.files += Number(stays) - Number(Boolean(earlier));
    used.bytes += (stays ? update.size : 0) - (earlier?.size ?? 0);
    snapshot.updates.push(update);
  }
  snapshot.updates.sort((a, b) => (a.path < b.path ? -1 : 1));
  return snapshot;
}

/** The sandbox's word is only a hint: the limits hold on the bytes that arrive, and the id is computed from them. */
async function capture(
  { path, version, size }: ScannedFile,
  room: { files: number; bytes: number },
  { sandbox, base, overlay, blobs, limits, keys }: SnapshotParts & Secrets,
): Promise<Content | null | LeftOut["reason"] | "unsettled"> {
  if (!version) return room.files > 0 ? null : "change_too_large";
  const refusal = base.refusal(path);
  if (refusal) return refusal;
  // Setup may have rewritten the file on disk, and these bytes are known anyway.
  if ([base.files.get(path), overlay.get(path)].some((known) => known?.blob === version.blob)) {
    if (room.files <= 0) return "change_too_large";
    const bytes = await base.bytesOf(version);
    return { bytes, version: { blob: await blobs.put(bytes), mode: version.mode } };
  }

  const excess = (bytes: number): LeftOut["reason"] | null =>
    bytes > limits.fileBytes ? "file_too_large" : bytes > room.bytes || room.files <= 0 ? "change_too_large" : null;
  const read = excess(size) ?? (await sandbox.read(path, { maxBytes: limits.fileBytes, link: "read" }));
  if (typeof read === "string") return read;
  if ("failure" in read) return read.failure === "too_large" ? "file_too_large" : "unsettled";
  const { bytes, mode } = read;
  // Git refuses to check out a link of this name.
  if (mode === "120000" && nameOf(path).toLowerCase() === ".gitmodules") return "bad_name";
  const old = base.files.get(path);
  if (await gainsKey(bytes, keys, async () => (old ? base.bytesOf(old) : null))) return "holds_a_key";
  return excess(bytes.length) ?? { bytes, version: { blob: await blobs.put(bytes), mode } };
}

async function isOnDisk(path: string, { sandbox }: SnapshotParts): Promise<boolean> {
  const read = await sandbox.read(path, { maxBytes: 0, link: "read" });
  return "failure" in read ? read.failure === "too_large" : read.path === path;
}
