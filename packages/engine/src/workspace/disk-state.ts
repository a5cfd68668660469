import type { ScannedFile } from "../ports/sandbox.ts";
import { type FileVersion, sameVersion } from "../protocol/index.ts";

/** Who made what a scan found: an agent, the setup command, or a command whose new files are only by-products. */
export type Maker = "agent" | "setup" | "check";

/** What the scans have told of a workspace, with what was generated set apart from the change. */
export interface DiskState {
  /** Paths that may differ from the base. */
  paths(): Iterable<string>;
  /** What a path holds, as far as the change is concerned. */
  at(path: string): ScannedFile;
  absorb(scanned: ScannedFile[], maker: Maker): void;
  /** Takes a generated file into the change. */
  claim(path: string): void;
  /** Records a file that the engine put in place or removed. */
  set(file: ScannedFile): void;
}

export function createDiskState(base: ReadonlyMap<string, FileVersion>): DiskState {
  const changed = new Map<string, ScannedFile>();
  /** New files that stay out whatever they come to hold. */
  const generated = new Map<string, ScannedFile>();
  /** Files that setup rewrote or removed, which count as they were for as long as they stay so. */
  const rewritten = new Map<string, { to: FileVersion | null; was: ScannedFile }>();

  function at(path: string): ScannedFile {
    return changed.get(path) ?? { path, version: base.get(path) ?? null, size: 0 };
  }

  function record(file: ScannedFile): void {
    if (sameVersion(file.version, base.get(file.path))) changed.delete(file.path);
    else changed.set(file.path, file);
  }

  function absorbOne(file: ScannedFile, maker: Maker): void {
    const { path, version } = file;
    const isNew = !base.has(path) && !changed.has(path);
    if (generated.has(path) || (isNew && maker !== "agent" && version)) {
      generated.set(path, file);
      return;
    }
    if (maker === "setup" && !isNew) rewritten.set(path, { to: version, was: at(path) });
    const rewrite = rewritten.get(path);
    record(rewrite && sameVersion(rewrite.to, version) ? rewrite.was : file);
  }

  return {
    paths: () => changed.keys(),
    at,
    absorb(scanned, maker) {
      for (const file of scanned) absorbOne(file, maker);
    },
    claim(path) {
      const file = generated.get(path);
      generated.delete(path);
      if (file) record(file);
    },
    set(file) {
      generated.delete(file.path);
      rewritten.delete(file.path);
      record(file);
    },
  };
}
