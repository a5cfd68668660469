import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Overlay, Project, SetupOptions, Snapshot, Workspace } from "../ports/workspace.ts";
import { type FileChange, sameVersion } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { runLine } from "../testing/sandboxes.ts";

export const { signal } = new AbortController();
export const unwatched: SetupOptions = { signal, watch: async () => ({ output() {}, async end() {} }) };

/** A workspace with its checkpoint, which is kept as the engine keeps it. */
export interface Work {
  workspace: Workspace;
  checkpoint: Map<string, FileChange>;
  /** Gives the output of a command that must succeed. */
  sh(line: string): Promise<string>;
  snapshot(hint?: Parameters<Workspace["snapshot"]>[1]): Promise<Snapshot>;
  write(path: string, content: string): Promise<Snapshot>;
  changed(): string[];
}

export async function startWork(project: Project, overlay: Overlay = new Map()): Promise<Work> {
  const workspace = await project.openWorkspace(overlay, signal);
  const checkpoint = new Map<string, FileChange>();
  const snapshot: Work["snapshot"] = async (hint) => {
    const found = await workspace.snapshot(checkpoint, hint);
    for (const update of found.updates) {
      if (sameVersion(update.before, update.after)) checkpoint.delete(update.path);
      else checkpoint.set(update.path, update);
    }
    return found;
  };
  return {
    workspace,
    checkpoint,
    snapshot,
    async sh(line) {
      const { head, exitCode } = await runLine(workspace.sandbox, line);
      expect(exitCode, head).toBe(0);
      return head.trimEnd();
    },
    async write(path, content) {
      await workspace.sandbox.write(path, Buffer.from(content));
      return snapshot({ written: path });
    },
    changed: () => [...checkpoint.keys()].sort(),
  };
}

/** Every file below a folder, .git included, with a hash of its bytes. */
export function fingerprint(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), blobId(readFileSync(path))]));
}
