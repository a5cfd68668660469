import type {
  AutopilotChange,
  Digest,
  DigestQuery,
  IdeaForm,
  ItemEdit,
  ItemForm,
  ItemSource,
  LogPage,
  LogQuery,
  PageQuery,
  ProjectDocument,
  ProjectForm,
  ProjectSummary,
  ProjectView,
  Release,
  ReleaseForm,
  ResearchForm,
  RetryForm,
  ScheduleForm,
  TickPage,
  User,
} from "../protocol/index.ts";

/** A user's project, and for some commands one of its items, documents or schedules. */
export interface ProjectAddress {
  user: User;
  id: string;
}
export interface PartAddress extends ProjectAddress {
  part: string;
}

export interface Made {
  id: string;
}

/** What a person adds to a project. A repeat with the same `key` makes nothing, and gives the first id. */
export interface Backlog {
  addItem(at: ProjectAddress, form: ItemForm, origin: { source: ItemSource; key?: string }): Promise<Made>;
  editItem(at: PartAddress, edit: ItemEdit): Promise<void>;
  addIdea(at: ProjectAddress, form: IdeaForm, key?: string): Promise<Made>;
  addResearch(at: ProjectAddress, form: ResearchForm, key?: string): Promise<Made>;
  addSchedule(at: ProjectAddress, form: ScheduleForm): Promise<Made>;
  /** Starts a failed item or document afresh. */
  retry(at: PartAddress, form: RetryForm): Promise<void>;
  /** Stops any work on it. What has been merged stays. */
  remove(at: PartAddress, kind: "items" | "documents" | "schedules"): Promise<void>;
}

/** The autopilot's projects. Whatever may set agents to work takes the trust of a builder. */
export interface Projects {
  backlog: Backlog;
  open(user: User, form: ProjectForm, idempotencyKey?: string): Promise<ProjectView>;
  list(user: User): Promise<ProjectSummary[]>;
  view(at: ProjectAddress): Promise<ProjectView>;
  configure(at: ProjectAddress, change: AutopilotChange): Promise<ProjectView>;
  /** Stops the runs concerned at once. They go on from there at the first tick after `resume`. */
  pause(at: PartAddress): Promise<ProjectView>;
  resume(at: PartAddress): Promise<ProjectView>;
  /** Brings the verified work to the main branch, or on GitHub opens its pull request. For shippers. */
  release(at: ProjectAddress, form: ReleaseForm): Promise<Release>;
  /** Cancels its work and deletes its log. Its tasks and branches stay. */
  close(at: ProjectAddress): Promise<void>;

  document(at: PartAddress): Promise<ProjectDocument>;
  ticks(at: ProjectAddress, query: PageQuery): Promise<TickPage>;
  log(at: ProjectAddress, query: LogQuery): Promise<LogPage>;
  digest(at: ProjectAddress, query: DigestQuery): Promise<Digest>;
}
