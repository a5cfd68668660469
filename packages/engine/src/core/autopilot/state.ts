import {
  type Advice,
  type Amount,
  type AutopilotSettings,
  type ClaimCount,
  DEFAULT_AUTOPILOT,
  type Item,
  type JobKind,
  type NewSchedule,
  type ProjectBlock,
  type ProjectDocument,
  type ProjectEventOf,
  type ProjectView,
  type QaFinding,
  type Role,
  WHOLE_PROJECT,
} from "../../protocol/index.ts";

export interface WorkItem extends Item {
  /** The latest reasons for which it was sent back, since it last started afresh. */
  setbacks: string[];
  rollbacks: number;
  /** What its last rollback showed: the commands that it must now pass too, and their output. */
  lesson: { commands: string[]; output: string } | null;
  /** The person's hint for a fresh start. */
  note: string;
  /** On its latest setback. Undefined until the orchestrator has been asked. */
  advice: Advice | null | undefined;
  /** What its agent claimed of the merged work. */
  claims: string[];
  neededPerson: boolean;
  wasHelped: boolean;
  /** True for a failure that the person chose, and so needn't hear of. */
  isDismissed: boolean;
}

/** A run that the project has started, and has not yet taken the result of. */
export interface Job {
  taskId: string;
  kind: JobKind;
  role: Role;
  subject: string;
  openedAt: number;
  isStarted: boolean;
  /** How much of the run's spending and of its stages is in the project's log. */
  spent: Amount;
  heard: number;
}

export type Ledger = ReadonlyMap<string, Partial<Record<Role, Amount>>>;

export interface ProjectState
  extends Pick<
    ProjectEventOf<"project_opened">,
    "id" | "name" | "owner" | "repo" | "location" | "mainBranch" | "branch"
  > {
  seq: number;
  settings: AutopilotSettings;
  paused: ReadonlySet<string>;
  items: ReadonlyMap<string, WorkItem>;
  documents: ReadonlyMap<string, ProjectDocument>;
  schedules: ReadonlyMap<string, NewSchedule & { lastAt: number }>;
  /** The last number given out, by the first word of an id. */
  numbers: ReadonlyMap<string, number>;
  /** What each of the latest keyed requests has made. */
  keys: ReadonlyMap<string, string>;
  /** The URLs of the issues that have become items. */
  issues: ReadonlySet<string>;
  jobs: ReadonlyMap<string, Job>;
  /** This month's spending, by day. */
  ledger: Ledger;
  heartbeats: Partial<Record<Role, number>>;

  /** Where the branch was last seen to end. While that is not `verified`, nothing is built on it or merged. */
  tip: string | null;
  verified: string | null;
  /** From the start of a merge until its audit. `commit` is null until it is on the branch. */
  merge:
    | (Pick<ProjectEventOf<"merge_started">, "about" | "taskId" | "landing" | "at"> & { commit: string | null })
    | null;
  /** Items that are to mend a regression which is still on the branch. */
  repairs: string[];
  unreleased: number;

  blocks: ReadonlyMap<string, ProjectBlock>;
  qa: {
    passes: number;
    lastTick: number;
    findings: QaFinding[];
    /** What the QA agent has not been given yet, and what it was given last. */
    due: { items: string[]; hasNews: boolean };
    given: string[];
    reports: ProjectView["qa"]["reports"];
  };
  lastDigestAt: number;
  /** Of items' endings. */
  tally: { ended: number; unaided: number; neededPerson: number; claims: ClaimCount };
}

export function openState({
  type: _type,
  by: _by,
  settings,
  at,
  ...fields
}: ProjectEventOf<"project_opened">): ProjectState {
  return {
    ...fields,
    settings: { ...DEFAULT_AUTOPILOT, ...settings },
    paused: new Set(),
    items: new Map(),
    documents: new Map(),
    schedules: new Map(),
    numbers: new Map(),
    keys: new Map(),
    issues: new Set(),
    jobs: new Map(),
    ledger: new Map(),
    heartbeats: {},
    tip: null,
    verified: null,
    merge: null,
    repairs: [],
    unreleased: 0,
    blocks: new Map(),
    qa: { passes: 0, lastTick: 0, findings: [], due: { items: [], hasNews: false }, given: [], reports: [] },
    lastDigestAt: at,
    tally: { ended: 0, unaided: 0, neededPerson: 0, claims: { made: 0, refuted: 0 } },
  };
}

/** An id such as `item-7`. `later` skips those that the same append gives out before it. */
export function nextId({ numbers }: ProjectState, word: string, later = 0): string {
  return `${word}-${(numbers.get(word) ?? 0) + 1 + later}`;
}

export function isOver({ status }: { status: Item["status"] }): boolean {
  return status === "completed" || status === "failed";
}

/** One that is gone from the list counts too: it was completed long ago, or the person has done without it. */
export function isDone({ items }: ProjectState, id: string): boolean {
  return (items.get(id)?.status ?? "completed") === "completed";
}

/** The item or the document that a job concerns. An audit and a QA report concern neither. */
export function aboutOf({ kind, subject }: Pick<Job, "kind" | "subject">): string | undefined {
  return kind === "audit" || kind === "qa" ? undefined : subject;
}

export function isPaused({ paused }: ProjectState, ...parts: string[]): boolean {
  return [WHOLE_PROJECT, ...parts].some((part) => paused.has(part));
}

/** An audit spends nothing and holds all else up, so only the whole project's pause stops it. */
export function isJobPaused(project: ProjectState, { kind, role, subject }: Job): boolean {
  return kind === "audit" ? isPaused(project) : isPaused(project, role, subject);
}

export function jobsOf({ jobs }: ProjectState, kind: JobKind): Job[] {
  return [...jobs.values()].filter((job) => job.kind === kind);
}
