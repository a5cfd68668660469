import type { RunEvent, Task, TaskQuery } from "../protocol/index.ts";
import type { Cache } from "./cache.ts";
import type { Blobs } from "./workspace.ts";

/** New events, and what the run's row should say once they are in. */
export interface Append {
  events: RunEvent[];
  runnable: boolean;
  /** Null when it has not changed. */
  summary: Task | null;
}

export interface Lease {
  runId: string;
  epoch: number;
}

export interface Runs {
  /** False when the name, or the owner's idempotency key, is taken. */
  create(run: { owner: string; idempotencyKey: string | null; summary: Task }, first: Append): Promise<boolean>;
  /** Writes only if the first event's `seq` is the next one and the lease, if one is given, is the current one. */
  append(runId: string, append: Append, lease: Lease | null): Promise<"appended" | "moved" | "lease_lost">;
  /** Events after a `seq`, in order. `more` says that there are later ones. */
  read(runId: string, after: number): Promise<{ events: RunEvent[]; more: boolean }>;
  find(owner: string, by: { id: string } | { idempotencyKey: string }): Promise<Task | null>;
  list(owner: string, query: TaskQuery): Promise<{ tasks: Task[]; nextCursor: string | null }>;
}

export interface Leases {
  /** Null when another worker holds the run, or it has nothing to do. */
  take(runId: string, durationMs: number): Promise<Lease | null>;
  /** Gives the run's `seq`, or null when the lease is lost. */
  renew(lease: Lease, durationMs: number): Promise<number | null>;
  /** With a `seq`, lets go only if the log still ends there. */
  release(lease: Lease, seq: number | null): Promise<boolean>;
  /** Runs that have something to do and no worker, oldest first. */
  due(): Promise<string[]>;
}

export interface Credentials {
  /** Newest first. */
  list(owner: string): Promise<{ provider: string; sealed: Buffer }[]>;
  save(owner: string, provider: string, sealed: Buffer): Promise<void>;
  remove(owner: string, provider: string): Promise<void>;
}

export interface Store {
  runs: Runs;
  leases: Leases;
  blobs: Blobs;
  cache: Cache;
  credentials: Credentials;
  settings: Cache;
  close(): Promise<void>;
}
