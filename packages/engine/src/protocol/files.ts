import { z } from "zod";
import { BlobId } from "./blob-id.ts";
import { RepositoryHook } from "./hooks.ts";
import { PreviewSettings } from "./preview.ts";

/** Git's modes for a plain file, an executable one and a symbolic link. */
export const FileMode = z.enum(["100644", "100755", "120000"]);
export type FileMode = z.infer<typeof FileMode>;

export const FileVersion = z.object({ blob: BlobId, mode: FileMode });
export type FileVersion = z.infer<typeof FileVersion>;

/** How one path differs from the base commit. */
export const FileChange = z.object({
  path: z.string(),
  before: FileVersion.nullable(),
  after: FileVersion.nullable(),
  /** The size of `after` in bytes. */
  size: z.number(),
  binary: z.boolean(),
  additions: z.number(),
  deletions: z.number(),
});
export type FileChange = z.infer<typeof FileChange>;

/** The whole change: every path that differs from the base commit. */
export type Checkpoint = ReadonlyMap<string, FileChange>;

export function sameVersion(a: FileVersion | null | undefined, b: FileVersion | null | undefined): boolean {
  return a?.blob === b?.blob && a?.mode === b?.mode;
}

/** Lines that differ, with no context. Lines count from 1, and a side with no lines starts at the line that follows. */
export const Hunk = z.object({
  oldStart: z.number(),
  oldLines: z.number(),
  newStart: z.number(),
  newLines: z.number(),
});
export type Hunk = z.infer<typeof Hunk>;

/** Where a task starts, pinned when its repository is first read. */
export const Base = z.object({
  /** Null for an empty workspace. `location` is an absolute path or a URL without credentials. */
  origin: z.object({ kind: z.enum(["local", "remote"]), location: z.string() }).nullable(),
  /** Null when there is no commit yet. */
  commit: z.string().nullable(),
  /** Null when the base is not a branch. */
  branch: z.string().nullable(),
  author: z.object({ name: z.string(), email: z.string() }),
});
export type Base = z.infer<typeof Base>;

/** How a repository is set up and checked. Fixed from the base commit when a task starts. */
export const ProjectSettings = z.object({
  setup: z.string().nullable(),
  checks: z.array(z.string()),
  /** Where `checks` came from. */
  source: z.enum(["task", "config", "detected", "none"]),
  /** The limit on setup and on each check. */
  timeoutSeconds: z.number(),
  image: z.string().nullable(),
  /** Hosts that the sandbox may reach beside the built-in ones. */
  hosts: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  /** Patterns in gitignore syntax that the repository adds to the operator's deny list. */
  deny: z.array(z.string()),
  hooks: z.array(RepositoryHook).optional(),
  preview: PreviewSettings.optional(),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;

export const SandboxKind = z.enum(["docker", "bubblewrap", "none"]);
export type SandboxKind = z.infer<typeof SandboxKind>;
