import { z } from "zod";
import type { ScanSetup, SearchQuery, Socket } from "../../ports/sandbox.ts";
import { FileMode, FileVersion, PortNumber, type TerminalSize } from "../../protocol/index.ts";
import type { TunnelMessage } from "../../support/tunnels.ts";

// The runner imports only types from here, which keeps Zod out of its bundle.

/** Places as the runner sees them. */
export interface RunnerPaths {
  work: string;
  home: string;
  tmp: string;
  /** Where named pipes can be made. */
  pipes: string;
  ripgrep: string;
}

export interface RunnerSetup {
  paths: RunnerPaths;
  env: Record<string, string>;
  shellEnv: Record<string, string>;
  /** What the marks of this runner's commands start with. */
  mark: string;
  diskBytes: number;
  /** Ports of the worker's loopback address that appear on the sandbox's own. */
  forwardedPorts: number[];
}

export interface Requests {
  start: RunnerSetup;
  run: { line: string; timeoutMs: number; background: boolean; env: Record<string, string> };
  /** The shell's input and output go through the tunnel. */
  shell: { tunnel: number; size: TerminalSize };
  resize: { tunnel: number; size: TerminalSize };
  /** The program's standard input and output go through the tunnel. */
  program: { tunnel: number; line: string; env: Record<string, string> };
  stop: { tunnel: number };
  ports: null;
  /** The connection goes through the tunnel. */
  connect: { tunnel: number; to: Socket };
  listen: null;
  unlisten: { port: number };
  read: { path: string; maxBytes: number; link: "follow" | "read" };
  write: { path: string; mode?: FileMode };
  remove: { path: string };
  list: { path: string };
  search: SearchQuery;
  watch: ScanSetup;
  scan: { paths?: string[] };
}
export type Operation = keyof Requests;

const Count = z.int().nonnegative();
const WorkspacePath = z
  .string()
  .max(4096)
  .refine((path) => !path.includes("\0") && path.split("/").every((part) => !["", ".", ".."].includes(part)));
const Failure = z.object({
  failure: z.enum(["missing", "is_folder", "not_folder", "outside", "too_large", "unreadable"]),
  size: Count.optional(),
});
const Entry = z.object({ name: z.string().max(1024), kind: z.enum(["file", "folder", "link"]), size: Count });
const Match = z.object({ path: WorkspacePath, line: Count, text: z.string().max(1000), cutCharacters: Count });

export const replySchemas = {
  start: z.null(),
  /** Its bytes are the output's tail. The head came before, in `output` messages. */
  run: z.object({
    end: z.enum(["exited", "timed_out", "interrupted", "disk_full", "running"]),
    exitCode: z.int().nullable(),
    cutBytes: Count,
    logPath: z.string().max(4096).nullable(),
  }),
  shell: z.null(),
  resize: z.null(),
  program: z.null(),
  /** Its bytes are the end of the program's standard error. */
  stop: z.object({ exitCode: z.int().nullable() }),
  ports: z.array(PortNumber).max(100),
  connect: z.boolean(),
  listen: z.object({ port: Count }),
  unlisten: z.null(),
  read: z.union([z.object({ path: WorkspacePath, mode: FileMode }), Failure]),
  write: z.union([z.object({ path: WorkspacePath }), Failure]),
  remove: z.null(),
  list: z.union([z.object({ entries: z.array(Entry) }), Failure]),
  search: z.union([z.object({ matches: z.array(Match), more: z.boolean() }), z.object({ error: z.string() })]),
  watch: z.null(),
  scan: z.array(z.object({ path: WorkspacePath, version: FileVersion.nullable(), size: Count })),
};
export type Replies = { [Name in Operation]: z.infer<(typeof replySchemas)[Name]> };

export interface Reply<Name extends Operation> {
  value: Replies[Name];
  bytes: Buffer;
}

const TunnelStep = z.object({
  type: z.literal("tunnel"),
  id: Count,
  step: z.enum(["data", "more", "end", "close"]),
});

export const RunnerMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("reply"), id: Count, value: z.unknown() }),
  z.object({ type: z.literal("failure"), id: Count, message: z.string() }),
  z.object({ type: z.literal("output"), id: Count }),
  /** A program connected to a forwarded port, to one that the worker listens on or, with null, to the proxy. */
  z.object({ type: z.literal("connection"), id: Count, port: Count.nullable() }),
  TunnelStep,
]);
export type RunnerMessage = z.infer<typeof RunnerMessage>;

export type RequestMessage = {
  [Name in Operation]: { type: "request"; id: number; operation: Name; input: Requests[Name] };
}[Operation];

export type WorkerMessage = RequestMessage | { type: "cancel"; id: number } | TunnelMessage;
