import type {
  Answer,
  ApiToken,
  Batch,
  BatchRequest,
  BatchSummary,
  BuildRequest,
  ConnectableProvider,
  GitHubConnection,
  GitHubForm,
  Invitation,
  InvitationForm,
  Message,
  Overview,
  ProviderForm,
  ProviderSummary,
  PublicEvent,
  Rejection,
  Resumption,
  Roster,
  RunEvent,
  Task,
  TaskQuery,
  TaskRequest,
  TokenForm,
  TrustLevel,
  User,
} from "./protocol/index.ts";

export interface BatchPage {
  batches: BatchSummary[];
  nextCursor: string | null;
}

export interface TaskPage {
  tasks: Task[];
  nextCursor: string | null;
}

/** One side of a changed file. `text` is null for a side that is binary or too large to show. */
export type FileSide = { text: string | null; size: number } | null;

export interface Following {
  /** The id or `seq` of the last event that the caller has. */
  after: number;
  signal: AbortSignal;
}

/** Who may come in. Members are the owner's to manage, and API tokens each user's own. */
export interface Access {
  roster(user: User): Promise<Roster>;
  invite(user: User, form: InvitationForm): Promise<Invitation & { secret: string }>;
  withdraw(user: User, invitationId: string): Promise<void>;
  setTrust(user: User, memberId: string, trustLevel: TrustLevel): Promise<void>;
  removeMember(user: User, memberId: string): Promise<void>;

  tokens(user: User): Promise<ApiToken[]>;
  createToken(user: User, form: TokenForm): Promise<ApiToken & { secret: string }>;
  revokeToken(user: User, tokenId: string): Promise<void>;
}

/** The commands and queries behind every door. Each throws a `Problem` for a fault of the caller's. */
export interface Engine {
  access: Access;

  start(user: User, request: TaskRequest, idempotencyKey?: string): Promise<Task>;
  /** Starts the scripted task on the bundled repository. */
  startTour(user: User): Promise<Task>;
  approve(user: User, id: string, answer: Answer): Promise<Task>;
  reject(user: User, id: string, rejection: Rejection): Promise<Task>;
  message(user: User, id: string, message: Message): Promise<Task>;
  cancel(user: User, id: string, answer: Answer): Promise<Task>;
  resume(user: User, id: string, resumption: Resumption): Promise<Task>;
  /** Merges a complete task's pull request, at the commit that was delivered. For shippers. */
  merge(user: User, id: string): Promise<Task>;
  /** Deletes an ended task with its data. */
  remove(user: User, id: string): Promise<void>;

  startBuild(user: User, request: BuildRequest): Promise<Task>;
  startBatch(user: User, request: BatchRequest, idempotencyKey?: string): Promise<{ id: string; taskIds: string[] }>;
  cancelBatch(user: User, id: string): Promise<Batch>;
  /** Resumes the tasks that failed recoverably or wait for a key. */
  retryBatch(user: User, id: string, resumption: Resumption): Promise<Batch>;
  batch(user: User, id: string): Promise<Batch>;
  batches(user: User, query: TaskQuery): Promise<BatchPage>;

  task(user: User, id: string): Promise<Task>;
  tasks(user: User, query: TaskQuery): Promise<TaskPage>;
  patch(user: User, id: string): Promise<Buffer>;
  /** Both sides of a changed file. A side on which the file is absent is null. */
  fileSides(user: User, id: string, path: string): Promise<{ before: FileSide; after: FileSide }>;
  /** The log in batches, then live until the signal aborts. `caughtUp` says that the batch ends at the log's end. */
  log(user: User, id: string, following: Following): AsyncIterable<{ events: RunEvent[]; caughtUp: boolean }>;
  /** The contract's events, then live until the task ends, or with `until: "waiting"` also until it waits. */
  events(user: User, id: string, following: Following & { until: "ended" | "waiting" }): AsyncIterable<PublicEvent>;

  overview(user: User): Promise<Overview>;
  /** Tests the connection, and stores it encrypted only if it works. */
  connectProvider(user: User, form: ProviderForm): Promise<ProviderSummary>;
  disconnectProvider(user: User, provider: ConnectableProvider): Promise<void>;
  /** Null when neither the user nor the server has a token. */
  github(user: User): Promise<GitHubConnection | null>;
  /** Tests the token, and stores it encrypted only if it works. */
  connectGitHub(user: User, form: GitHubForm): Promise<GitHubConnection>;
  disconnectGitHub(user: User): Promise<void>;
  consentToNoSandbox(user: User, consent: boolean): Promise<void>;
}
