import type { LogQuery, LogTopic, PageQuery, ProjectEvent, Rate, Tick, TickPage } from "../protocol/index.ts";

/** An event with what the audit log is filtered by. */
export interface Filed {
  event: ProjectEvent;
  topic: LogTopic;
  isRoutine: boolean;
}

/** The right to run one tick of one project. No other worker gets the same `number`. */
export interface Claim {
  projectId: string;
  number: number;
  /** When the ticks last began again after a gap. */
  awakeSince: number;
}

export interface ProjectRow {
  id: string;
  ticks: number;
  lastTickAt: number | null;
}

export interface Ticks {
  /** Takes the tick that has been due longest. Those that were missed before it are counted, and never run. */
  claim(wish: { now: number; tickMs: number; heldUntil: number; except: string[] }): Promise<Claim | null>;
  /** Keeps the project's next tick from starting beside this one. */
  hold(claim: Claim, until: number): Promise<void>;
  finish(claim: Claim, outcome: Pick<Tick, "durationMs" | "ranQa" | "actions">): Promise<void>;
  /** The newest first. */
  page(projectId: string, query: PageQuery): Promise<TickPage>;
  /** Of the latest ticks that were due, how many began within half their interval and came to an end. */
  punctuality(projectId: string, wish: { latest: number; now: number; tickMs: number }): Promise<Rate>;
}

export interface Projects {
  ticks: Ticks;
  /** False when the owner's idempotency key is taken. Its first tick is due at once. */
  create(row: { id: string; owner: string; idempotencyKey: string | null }, first: Filed[]): Promise<boolean>;
  find(owner: string, by: { id: string } | { idempotencyKey: string }): Promise<ProjectRow | null>;
  /** The newest first. */
  ids(owner: string): Promise<string[]>;
  /** Writes only if the first `seq` is the next one and, where a tick is given, no later tick has begun. */
  append(projectId: string, filed: Filed[], tick: number | null): Promise<"appended" | "moved" | "lost">;
  /** Events after a `seq`, in order. `since` leaves out those from before that time. */
  read(projectId: string, after: number, since?: number): Promise<{ events: ProjectEvent[]; more: boolean }>;
  /** The newest first. */
  search(projectId: string, query: LogQuery): Promise<{ events: ProjectEvent[]; nextCursor: string | null }>;
  remove(projectId: string): Promise<void>;
}
