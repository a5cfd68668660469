import type { Access } from "./api/access.ts";
import type { Catalogue } from "./api/catalogue.ts";
import type { Deliveries } from "./api/deliveries.ts";
import type { Files } from "./api/files.ts";
import type { History } from "./api/history.ts";
import type { Loops } from "./api/loops.ts";
import type { Memory } from "./api/memory.ts";
import type { Projects } from "./api/projects.ts";
import type { Builder, Library } from "./api/skills.ts";
import type { Swarms } from "./api/swarms.ts";
import type { Telegram } from "./api/telegram.ts";
import type { Terminals } from "./api/terminals.ts";
import type { Visits } from "./api/visits.ts";
import type {
  Answer,
  Approval,
  Batch,
  BatchRequest,
  BatchSummary,
  BuildRequest,
  ConnectableProvider,
  EventsEnd,
  Fork,
  GitHubConnection,
  GitHubForm,
  Message,
  ModelWish,
  Moment,
  Overview,
  PageQuery,
  ProviderForm,
  ProviderSummary,
  PublicEvent,
  Rejection,
  Resumption,
  RunEvent,
  SkillListing,
  Task,
  TaskQuery,
  TaskRequest,
  User,
} from "./protocol/index.ts";

export type { Comparison, ShownFile } from "./api/files.ts";
export type { Exported } from "./api/skills.ts";

export interface BatchPage {
  batches: BatchSummary[];
  nextCursor: string | null;
}

export interface TaskPage {
  tasks: Task[];
  nextCursor: string | null;
}

export interface Following {
  /** The id or `seq` of the last event that the caller has. */
  after: number;
  signal: AbortSignal;
}

/** The commands and queries behind every door. Each throws a `Problem` for a fault of the caller's. */
export interface Engine {
  access: Access;
  builder: Builder;
  catalogue: Catalogue;
  deliveries: Deliveries;
  files: Files;
  history: History;
  library: Library;
  loops: Loops;
  memory: Memory;
  projects: Projects;
  swarms: Swarms;
  telegram: Telegram;
  terminals: Terminals;
  visits: Visits;

  start(user: User, request: TaskRequest, idempotencyKey?: string): Promise<Task>;
  /** Starts the scripted task on the bundled repository. */
  startTour(user: User): Promise<Task>;
  approve(user: User, id: string, approval: Approval): Promise<Task>;
  reject(user: User, id: string, rejection: Rejection): Promise<Task>;
  message(user: User, id: string, message: Message): Promise<Task>;
  cancel(user: User, id: string, answer: Answer): Promise<Task>;
  resume(user: User, id: string, resumption: Resumption): Promise<Task>;
  /** Sends a queued message now, or withdraws it. */
  unqueue(user: User, id: string, choice: { queuedId: number; send: boolean }): Promise<Task>;
  /** Takes effect with the next model call. */
  setModel(user: User, id: string, wish: ModelWish): Promise<Task>;
  /** Takes an ended task's change, as it stands, to a review from which it can be delivered. */
  reopen(user: User, id: string): Promise<Task>;
  /** Stops the work, puts the files back as they were at that moment, and waits for the person. */
  rewind(user: User, id: string, moment: Moment): Promise<Task>;
  /** Starts a new task from the files as they were at that moment. */
  fork(user: User, id: string, fork: Fork): Promise<Task>;
  /** Spends this long on finding which hunks a test defends. */
  tryHunks(user: User, id: string, seconds: number): Promise<Task>;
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
  batches(user: User, query: PageQuery): Promise<BatchPage>;

  task(user: User, id: string): Promise<Task>;
  tasks(user: User, query: TaskQuery): Promise<TaskPage>;
  patch(user: User, id: string): Promise<Buffer>;
  /** The log in batches, then live until the signal aborts. `caughtUp` says that the batch ends at the log's end. */
  log(user: User, id: string, following: Following): AsyncIterable<{ events: RunEvent[]; caughtUp: boolean }>;
  /** The contract's events, then live until the task ends, or as `until` says. */
  events(user: User, id: string, following: Following & { until: EventsEnd }): AsyncIterable<PublicEvent>;

  /** With a task, those of its base commit too. */
  skills(user: User, taskId: string | null): Promise<SkillListing>;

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
