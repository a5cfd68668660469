import type {
  Attention,
  BatchSummary,
  HistoryPage,
  PageQuery,
  Period,
  RunEvent,
  Status,
  Task,
  TaskFilter,
  TaskQuery,
} from "../protocol/index.ts";
import type { Accounts, SignInSettings, SignIns } from "./accounts.ts";
import type { Cache } from "./cache.ts";
import type { Callbacks, Watch } from "./callbacks.ts";
import type { LibraryStore } from "./library.ts";
import type { MemoryNotes } from "./memory.ts";
import type { Projects } from "./projects.ts";
import type { TelegramStore } from "./telegram.ts";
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
  background: boolean;
  /** True when the run has nothing to do, and is taken only because a person wants a shell in it. */
  isVisit?: boolean;
}

/** What decides when a run gets a worker, and who hears of it. */
export interface Placement {
  idempotencyKey: string | null;
  /** True when no person sits waiting for it. */
  background: boolean;
  priority: number;
  watch: Watch | null;
}

export interface NewRun extends Append, Placement {
  summary: Task;
  afterId: string | null;
  /** What its first events refer to. */
  blobs?: Buffer[];
}

export interface NewBatch {
  id: string;
  idempotencyKey: string | null;
  title: string;
  concurrency: number | null;
}

type Finder = { id: string } | { idempotencyKey: string };

/** The light rows that the history is made of. Each is written with its run's summary. */
export interface Listings {
  page(owner: string, query: TaskQuery): Promise<HistoryPage>;
  /** One period between each two neighbouring `edges`. */
  periods(owner: string, filter: TaskFilter, edges: number[]): Promise<Period[]>;
  attention(owner: string): Promise<Attention>;
  /** The most recently used first. */
  repositories(owner: string): Promise<string[]>;
}

export interface Runs {
  listings: Listings;
  /** All or nothing. False when a name, or one of the owner's idempotency keys, is taken. */
  create(owner: string, runs: NewRun[], batch: NewBatch | null): Promise<boolean>;
  takenNames(names: string[]): Promise<string[]>;
  /** Writes only if the first event's `seq` is the next one and the lease, if one is given, is the current one. */
  append(runId: string, append: Append, lease: Lease | null): Promise<"appended" | "moved" | "lease_lost">;
  /** Events after a `seq`, in order. `more` says that there are later ones. */
  read(runId: string, after: number): Promise<{ events: RunEvent[]; more: boolean }>;
  find(owner: string, by: Finder): Promise<Task | null>;
  list(owner: string, query: TaskQuery): Promise<{ tasks: Task[]; nextCursor: string | null }>;
  /** The newest of the owner's recent tasks that name one of `repos` and have left the queue. */
  latestOn(owner: string, wish: { repos: string[]; except: string; limit: number }): Promise<Task[]>;
  /** With its events, notes, files and unsent callbacks. False when the log no longer ends at `seq`. */
  remove(runId: string, seq: number): Promise<boolean>;
  /** How many runs there are with each status, over all owners. */
  count(): Promise<Partial<Record<Status, number>>>;
}

export interface StoredBatch extends Omit<BatchSummary, "done" | "counts"> {
  /** In the order in which they were given. */
  runs: { id: string; seq: number; status: Status; afterId: string | null }[];
}

export interface Batches {
  find(owner: string, by: Finder): Promise<StoredBatch | null>;
  list(owner: string, query: PageQuery): Promise<{ batches: StoredBatch[]; nextCursor: string | null }>;
  tasks(batchId: string): Promise<Task[]>;
}

export interface LeaseWish {
  durationMs: number;
  /** False when only a run that a person waits for may be taken. */
  background: boolean;
  /** Runs that this worker is still winding down. */
  except: string[];
}

export interface Leases {
  /**
   * Takes the run whose turn it is, or gives null. Runs that a person waits for come first, then those of the user
   * with the fewest at work, then of the user who was served longest ago, then by priority, then the oldest.
   * A run that is only wanted comes after those that a person waits for, and counts against no limit.
   */
  take(wish: LeaseWish): Promise<Lease | null>;
  /** Lets the run be taken once within this time, even with nothing to do. */
  want(runId: string, durationMs: number): Promise<void>;
  /** Gives the run's `seq`, or null when the lease is lost. */
  renew(lease: Lease, durationMs: number): Promise<number | null>;
  /** With a `seq`, lets go only if the log still ends there. */
  release(lease: Lease, seq: number | null): Promise<boolean>;
}

export interface Credential {
  owner: string;
  provider: string;
  sealed: Buffer;
}

export interface Credentials {
  /** Newest first. With null, those of all owners. */
  list(owner: string | null): Promise<Credential[]>;
  save(credential: Credential): Promise<void>;
  /** Changes nothing if the credential has been saved anew since it was listed. */
  reseal(credential: Credential, sealed: Buffer): Promise<void>;
  remove(owner: string, provider: string): Promise<void>;
}

interface Settings extends Cache {
  /** Stores the value unless one is there, and gives the one that stands. */
  setOnce(key: string, value: string): Promise<string>;
}

/** Any call throws `unavailable` while the database can't be reached. */
export interface Store {
  runs: Runs;
  batches: Batches;
  leases: Leases;
  callbacks: Callbacks;
  accounts: Accounts;
  memory: MemoryNotes;
  library: LibraryStore;
  projects: Projects;
  telegram: TelegramStore;
  /** Loads better-auth, which a server with no members never needs. */
  openSignIns(settings: SignInSettings): Promise<SignIns>;
  blobsOf(runId: string): Blobs;
  cache: Cache & { dropOlderThan(time: Date): Promise<void> };
  credentials: Credentials;
  settings: Settings;
  close(): Promise<void>;
}
