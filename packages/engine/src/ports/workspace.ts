import type {
  Base,
  Checkpoint,
  FileChange,
  FileVersion,
  MergeConflict,
  MovedBase,
  ProjectSettings,
  TextMatches,
  TextQuery,
} from "../protocol/index.ts";
import type { CommandResult, Sandbox } from "./sandbox.ts";

/** Bytes by git's object id. */
export interface Blobs {
  put(bytes: Buffer): Promise<string>;
  /** Throws when the blob is absent. */
  get(id: string): Promise<Buffer>;
}

export interface FileLimits {
  /** The most that one written file may hold. */
  fileBytes: number;
  /** The most that all changed files may hold together. */
  changeBytes: number;
}

/** A path's new state, with its unified diff from the base. Equal `before` and `after` mean it is unchanged again. */
export interface FileUpdate extends FileChange {
  diff: string;
}

export interface Snapshot {
  /** What differs from the checkpoint that was passed in. Both sides are in the blob store. */
  updates: FileUpdate[];
  /** Paths that the change can't hold. Each is reported once. */
  leftOut: {
    path: string;
    reason: "denied" | "ignored" | "file_too_large" | "change_too_large" | "bad_name" | "holds_a_key";
  }[];
}

/** Shows a command that the engine runs to the person. */
interface CommandWatcher {
  output(piece: string): void;
  end(exitCode: number | null, goesOn?: true): Promise<void>;
}
export type WatchCommand = (line: string) => Promise<CommandWatcher>;

export interface SetupOptions {
  signal: AbortSignal;
  watch: WatchCommand;
}

export interface SnapshotOptions {
  /** The one path that an agent wrote on purpose, which spares the full scan. */
  written?: string;
  /** Files that have appeared stay out of the change from now on. */
  newFilesAreGenerated?: boolean;
  /** A file that has gained one of these is left out. */
  keys?: readonly string[];
}

/** A copy of the base commit with changes laid over it, in a sandbox of its own. */
export interface Workspace {
  readonly sandbox: Sandbox;
  /**
   * Runs the setup command, if there is one and it has not yet succeeded here; else gives null.
   * What it creates or rewrites is no part of the change.
   */
  setUp(options: SetupOptions): Promise<CommandResult | null>;
  /** Finds what changed. */
  snapshot(checkpoint: Checkpoint, options?: SnapshotOptions): Promise<Snapshot>;
  /** Undoes whatever differs from the checkpoint. Ignored and generated files stay. `paths` limits it to those. */
  restore(checkpoint: Checkpoint, paths?: string[]): Promise<void>;
  /** Ends the sandbox and removes the files. Safe to call twice. */
  close(): Promise<void>;
}

/** Files to lay over the base commit. Null removes a path. */
export type Overlay = ReadonlyMap<string, FileVersion | null>;

/** The files of one base commit, less those on the deny list. */
export interface BaseTree {
  readonly files: ReadonlyMap<string, FileVersion>;
  /** Null when the path is absent or denied. */
  read(path: string): Promise<Buffer | null>;
}

export interface Delivery {
  branch: string;
  checkpoint: Checkpoint;
  message: string;
  /** Marks the commit as this task's, so that a repeated or later delivery recognises the branch. */
  taskId: string;
  /** Milliseconds. Taken from the log, so that a repeat makes the same commit. */
  time: number;
  signal: AbortSignal;
}

/** A change that was made on another base, as it stands on this one. */
export interface Merge {
  /** One for every path of the change. */
  updates: FileUpdate[];
  conflicts: MergeConflict[];
}

/** `paths` is all that differs between the two bases, denied files included. */
export type Movement = Omit<MovedBase, "touched"> & { paths: string[] };

/** One pinned base commit and its settings. It may hold a process, so close it. */
export interface Project extends BaseTree {
  readonly base: Base;
  readonly settings: ProjectSettings;
  readonly blobs: Blobs;
  isDenied(path: string): boolean;
  /** The bytes in one of `files`, known without reading it. */
  sizeOf(version: FileVersion): number;
  /** Why no change may put a file at this path, if there is a reason. */
  refusal(path: string): "bad_name" | "denied" | null;
  /** Looks through the base with the change laid over it. Needs no sandbox. Only wanted paths count toward the limit. */
  search(checkpoint: Checkpoint, query: TextQuery, isWanted?: (path: string) => boolean): Promise<TextMatches>;
  /** Submodules and LFS files that a workspace will lack, as sentences for a person. */
  missingParts(): Promise<string[]>;
  openWorkspace(overlay: Overlay, signal: AbortSignal): Promise<Workspace>;
  /** How a commit, or with null the local working tree, differs from the base. Denied paths are left out. */
  changesIn(revision: string | null): Promise<FileUpdate[]>;
  /** Carries a change from an earlier base onto this one. Needs no sandbox. */
  merge(checkpoint: Checkpoint): Promise<Merge>;
  /** Carries changes that were made on other files onto a checkpoint. The updates are against the base, as ever. */
  mergeOnto(checkpoint: Checkpoint, steps: Pick<FileChange, "path" | "before" | "after">[]): Promise<Merge>;
  /** Makes or advances the one branch. Safe to repeat. Throws `delivery_failed`. */
  deliver(delivery: Delivery): Promise<{ commit: string }>;
  close(): Promise<void>;
}

export interface RepositoryRequest {
  /** A git URL, `owner/name` on GitHub, or an absolute path. Null for an empty workspace. */
  repo: string | null;
  /** A branch, tag or commit. Null for HEAD. */
  branch: string | null;
  /** A folder in which changes don't count as uncommitted work. */
  besides?: string;
}

/** One branch of a repository. Nothing here forces, and all is safe to repeat. Throws `repository_error`. */
export interface Branch {
  /** Where it ends, and where `main` does, or with null the repository's HEAD. Null for one that is absent. */
  tips(main: string | null): Promise<{ tip: string | null; main: string | null }>;
  contains(newer: string, older: string): Promise<boolean>;
  /** Along first parents, the oldest first, without `older`. */
  commitsBetween(older: string, newer: string): Promise<string[]>;
  /** Makes it, or moves it forward. */
  advance(commit: string): Promise<void>;
  /** Adds a merge that has exactly the delivered files. Null when the branch no longer ends at `base`. */
  merge(merge: { base: string | null; delivered: string; message: string; time: number }): Promise<string | null>;
  /**
   * Adds a commit that undoes one, unless the branch has moved on from `audited`. It is entangled where later commits
   * rest on it, or where it is somebody else's merge, whose undoing would drop another branch's work.
   */
  revert(revert: {
    commit: string;
    isOwn: boolean;
    audited: string;
    message: string;
    time: number;
  }): Promise<{ revert: string } | "moved" | "entangled">;
}

export interface Repositories {
  /** Rejects with `invalid_input` what can be seen to be wrong without the network. */
  check(request: RepositoryRequest): Promise<void>;
  /** Copies the base commit to where the user's later changes can't reach it. Throws `repository_error`. */
  pin(request: RepositoryRequest, signal: AbortSignal): Promise<{ base: Base; hasUncommittedWork: boolean }>;
  /** `settings` is called once, on a tree that only the operator's deny list has filtered. */
  open(base: Base, settings: (tree: BaseTree) => Promise<ProjectSettings>): Promise<Project>;
  /** Null unless the base is a branch that now ends elsewhere, in which case that commit is pinned too. */
  movement(base: Base, options: { delivered: string | null; signal: AbortSignal }): Promise<Movement | null>;
  branch(repo: string, wish: { branch: string; signal: AbortSignal }): Branch;
  /** Removes the workspaces that an earlier process with the same data folder left. */
  reap(): Promise<void>;
}
