import type { Duplex } from "node:stream";
import type { FileMode, FileVersion, SandboxKind, TerminalSize } from "../protocol/index.ts";

export interface Command {
  /** A line for bash, run in the workspace's root with no input and no terminal. */
  line: string;
  timeoutMs: number;
  /** Returns after a moment with the output so far, and leaves the command running. */
  background?: boolean;
  env?: Record<string, string>;
  /** Aborting ends the command's whole process tree, and `run` then rejects. */
  signal: AbortSignal;
  /** Gets the first `OUTPUT_HEAD_BYTES` as they come, then once, at the end, a note of the cut and the tail. */
  onOutput?(piece: string): void;
}

export const OUTPUT_HEAD_BYTES = 1024 * 1024;
export const OUTPUT_TAIL_BYTES = 256 * 1024;

export interface CommandResult {
  /**
   * `interrupted`: the runner died under the command. `disk_full`: the workspace outgrew its limit.
   * `running`: a background command that has not ended.
   */
  end: "exited" | "timed_out" | "interrupted" | "disk_full" | "running";
  exitCode: number | null;
  /** Standard output and error in order: `head`, then `cutBytes` that were dropped, then `tail`. */
  head: string;
  cutBytes: number;
  tail: string;
  /** Where a background command's later output goes, as commands in the sandbox see it. */
  logPath: string | null;
  /** Hosts that the proxy refused while the command ran. */
  refusedHosts: string[];
}

/** An interactive bash on a terminal of its own. */
export interface Shell {
  /** The shell's programs wait while this is not read. It ends with the shell, and throws if the runner is lost. */
  output: AsyncIterable<Buffer>;
  /** False when the text was dropped, because a megabyte before it is still unread. */
  write(text: string): boolean;
  resize(size: TerminalSize): void;
  /** Ends it and all that it started. */
  close(): void;
}

export interface ProgramEnd {
  /** Null when it was stopped, or the runner was lost. */
  exitCode: number | null;
  /** The end of its standard error. */
  complaint: string;
  /** Hosts that the proxy refused while it ran. */
  refusedHosts: string[];
}

/** A command that keeps running, and is spoken to over its standard input and output. */
export interface Program {
  /** The program waits while this is not read. It ends with the program, or with the runner. */
  output: AsyncIterable<Buffer>;
  /** False when the text was dropped, because a megabyte before it is still unread. */
  write(text: string): boolean;
  /** Ends it and all that it started. Call it also for one that has ended by itself. Safe to call twice. */
  stop(): Promise<ProgramEnd>;
}

/** A port of the sandbox's loopback address, whose connections end in the worker. */
export interface Listener {
  port: number;
  /** Ends its connections too. */
  close(): Promise<void>;
}

/** A port on which one of the sandbox's commands listens, or a socket file. */
export type Socket = { port: number } | { path: string };

export type FileFailure = "missing" | "is_folder" | "not_folder" | "outside" | "too_large" | "unreadable";

/** `path` is the file's real place in the workspace, after links. */
type ReadResult = { path: string; bytes: Buffer; mode: FileMode } | { failure: FileFailure; size?: number };

export interface FolderEntry {
  name: string;
  kind: "file" | "folder" | "link";
  size: number;
}

export interface SearchQuery {
  /** A ripgrep regular expression. */
  pattern: string;
  path: string;
  glob: string | null;
  maxMatches: number;
}

export interface SearchMatch {
  path: string;
  line: number;
  /** A short piece around the match. */
  text: string;
  /** How many characters of the line lie outside `text`. */
  cutCharacters: number;
}

export interface ScanSetup {
  /** What the workspace is believed to hold. These paths are watched even where git ignores them. */
  files: [path: string, version: FileVersion][];
  /** Patterns in gitignore syntax for new paths to pass over, beside the tree's own `.gitignore` files. */
  exclude: string[];
  /** Folders never to enter, such as submodules. */
  opaqueFolders: string[];
}

/** A path that differs from what the scan before found. `version` is null for a path that is gone. */
export interface ScannedFile {
  path: string;
  version: FileVersion | null;
  size: number;
}

/** A path is relative to the workspace, with `/`. No operation follows a link out of the workspace. */
export interface Sandbox {
  readonly kind: SandboxKind;
  /** The workspace's path as commands see it. */
  readonly root: string;
  run(command: Command): Promise<CommandResult>;
  /** Starts in the workspace's root. Throws `sandbox_unavailable`. */
  openShell(size: TerminalSize): Promise<Shell>;
  /** Starts a line for bash as `run` does, with no time limit. */
  startProgram(line: string, env?: Record<string, string>): Promise<Program>;
  /** It lasts until it is closed, or the runner is lost. */
  listen(onConnection: (stream: NodeJS.ReadWriteStream & { destroy(): void }) => void): Promise<Listener>;
  /** Those on which its commands listen, lowest first. Known only on Linux. */
  ports(): Promise<number[]>;
  /** Null when nothing answers there. */
  connect(to: Socket): Promise<Duplex | null>;
  /** How often the runner has been lost, and every process with it. */
  crashes(): number;
  /** With `link: "read"`, a symbolic link gives its target's name and mode 120000. */
  read(path: string, options: { maxBytes: number; link: "follow" | "read" }): Promise<ReadResult>;
  /**
   * Makes missing folders. Without `mode` it follows links and keeps an existing file's mode.
   * With one, it replaces whatever is at the path.
   */
  write(path: string, bytes: Buffer, mode?: FileMode): Promise<{ path: string } | { failure: FileFailure }>;
  remove(path: string): Promise<void>;
  list(path: string): Promise<{ entries: FolderEntry[] } | { failure: FileFailure }>;
  search(query: SearchQuery): Promise<{ matches: SearchMatch[]; more: boolean } | { error: string }>;
  /** Sets what `scan` compares with. It holds across restarts of the runner. */
  watch(setup: ScanSetup): Promise<void>;
  /** Looks at the whole workspace, or only at `paths`. Paths that git ignores are left out. */
  scan(paths?: string[]): Promise<ScannedFile[]>;
  /** Ends every process in it. Safe to call twice. */
  close(): Promise<void>;
}

export interface SandboxSpec {
  /** A folder of the host that holds `work`, the workspace, and `home`, the commands' HOME. */
  folder: string;
  image: string | null;
  hosts: string[];
  env: Record<string, string>;
  signal: AbortSignal;
}

export interface SandboxStatus {
  /** What `open` would use. Null when there is nothing that it may use. */
  kind: SandboxKind | null;
  /** Why each better kind can't be used, and how to get it. */
  obstacles: { kind: SandboxKind; cause: string; fix: string }[];
}

export interface Sandboxes {
  status(): Promise<SandboxStatus>;
  /** Throws `sandbox_unavailable`. */
  open(spec: SandboxSpec): Promise<Sandbox>;
  /** Why such a sandbox can have no desktop, and the fix. Null when it can. */
  desktopObstacle(kind: SandboxKind, spec: Pick<SandboxSpec, "image" | "signal">): Promise<string | null>;
  /** Removes what an earlier process with the same data folder left running. */
  reap(): Promise<void>;
}
