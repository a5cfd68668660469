import {
  type Belonging,
  type Checkpoint,
  type DeliveryChoice,
  type Entry,
  type EventOf,
  type FileFault,
  type HookPoint,
  type Image,
  type ModelChoice,
  NO_USAGE,
  type OpenWait,
  type PersonEdit,
  type PersonMessage,
  type Plan,
  type Prepared,
  type Proof,
  type ProofRun,
  type PullRequest,
  type Result,
  type Review,
  type Step,
  type TaskError,
  type TaskOptions,
  type ToolAnswer,
  type ToolOffer,
  type Usage,
  type Wait,
  type Work,
  type Workflow,
} from "../protocol/index.ts";
import { type Errand, startErrand } from "./autopilot/errand-state.ts";
import { asMember, type Loop, type WorkingAgent } from "./loop/state.ts";
import { type SkillWork, startSkillWork } from "./skill-build.ts";
import type { Swarm } from "./swarm/state.ts";

export interface Conversation {
  /** The `seq` at which it started. */
  id: number;
  system: string;
  tools: ToolOffer[];
  entries: Entry[];
  /** Null while it has the task's. */
  model: ModelChoice | null;
  /** The outside agent whose moves it records, if it is not the engine's own. */
  executor: string | null;
  /** Of the conversation that it took over from. */
  summary: string | null;
  /** The window that its first prompt was made to fit. */
  fittedTo: number;
  /** The paths of the rules that it has been shown. */
  rules: ReadonlySet<string>;
  /** How many of the person's messages it holds, as history in its first brief or as they came. */
  heard: number;
  /** How many of the person's edits it has been told of. */
  editsHeard: number;
  /** The tokens that the provider counted up to the last reply, and an estimate of those added since. */
  countedTokens: number;
  addedTokens: number;
  /** When a reply last came that was read from the provider's cache. */
  cachedAt: number | null;
  /** The blob that the agent last saw at each path. */
  seen: ReadonlyMap<string, string>;
  ranCommands: boolean;
}

export interface Call {
  /** Unique in the run. */
  id: string;
  index: number;
  name: string;
  arguments: string;
  /**
   * Only a shell command is recorded as `running`: any other call can safely run again.
   * A `dropped` one had not run when the task ended, and the person has spoken since.
   */
  phase: "requested" | "running" | "interrupted" | "dropped";
  answer: ToolAnswer | null;
  /** Set once what its `step:before` hooks decided is in the log. */
  hooks?: "passed" | "changed";
}

export type OwedPoint = Extract<HookPoint, "task:received" | "task:approved" | "test:complete">;

/** One stay in a step. The fields after `outcome` concern agent steps only. */
export interface Visit {
  /** The `seq` at which it began. */
  id: number;
  at: number;
  step: string;
  /** How the step before ended. */
  from: { step: string; outcome: string } | null;
  outcome: string | null;
  /** True when the attempt that it made belongs to the time before the task was resumed. */
  isWrittenOff: boolean;
  /** What a protocol has asked for in place of the outcome's usual route. */
  detour: "retry" | "escalate" | null;
  /** When it began, or last went on after standing still. A protocol's timeouts count from here. */
  since: number;
  /** The protocols' triggers that have only told of it. */
  noticed: string[];
  /** The answers to what it has asked beside a conversation, so that a crash repeats none of it. */
  asides: ReadonlyMap<string, string>;
  /** In a team's step, each turn is a visit, and this is whose. */
  member: string | null;

  briefed: boolean;
  /** What the agent had done when its conversation grew too long, until a new one has begun with that. */
  summary: string | null;
  /** The model call that is due or in flight. */
  request: { id: number; maxOutputTokens: number; hasFailed?: true } | null;
  /** The last reply's tool calls that have not ended, in order. */
  calls: Call[];
  /** What was wrong with the last turn, until the agent has been told. */
  fault: "no_tool_call" | "cut_off" | "refused" | "repeating" | null;
  repliesWithoutCall: number;
  /** Fingerprints of the latest calls, and how many in a row repeated one of them. */
  recentCalls: number[];
  repeats: number;
  writtenTokens: number;
  toldToWrapUp: boolean;
}

export interface RunState {
  id: string;
  name: string;
  owner: string;
  seq: number;
  createdAt: number;
  updatedAt: number;
  options: TaskOptions;
  workflow: Workflow;
  model: ModelChoice;
  /** Whether the person has changed it since the task began. */
  isModelChanged: boolean;
  /** By model, the windows that providers' refusals have shown. */
  windows: ReadonlyMap<string, number>;
  belonging: Belonging;
  /** Those that came with the task's text. */
  images: Image[];
  fork: Pick<EventOf<"run_forked">, "from" | "isUnderWay" | "seq"> | null;
  swarm: Swarm | null;
  loop: Loop | null;
  /** Present where it works for a project. */
  errand: Errand | null;
  skill: SkillWork | null;
  /** The blob that holds the text of each page that an agent has read, by its URL. */
  pages: ReadonlyMap<string, string>;
  /** What it starts with, where it goes on from a loop's snapshot. */
  carried: Pick<EventOf<"loop_carried_over">, "branch" | "files"> | null;
  /** Set where this is one lane of a run's swarm, seen as a run of its own. */
  lane: { id: string; run: RunState } | null;

  prepared: Prepared | null;
  baseline: ProofRun | null;
  visit: Visit | null;
  /** Attempts used, by counter. */
  attempts: ReadonlyMap<string, number>;
  /** How often each trigger of the protocols has fired. */
  firings: ReadonlyMap<string, number>;
  /** The latest conversation of each agent. */
  conversations: ReadonlyMap<string, Conversation>;
  /** The person's messages. Those from `heard` on have not reached an agent yet. */
  messages: PersonMessage[];
  heard: number;
  /** Messages that are held until the agent has finished what it is doing. */
  queued: (PersonMessage & { queuedId: number })[];
  /** The agent that each message reached first. */
  hearers: string[];
  answers: { question: string; answer: string }[];
  /** What the person has said to each MCP server of the repository's. */
  consents: ReadonlyMap<string, boolean>;
  /** The broken files that the person has been told of. */
  faults: FileFault[];
  hooks: {
    /** Where the latest worker had hooks. The repository's are in its settings. */
    points: HookPoint[];
    /** Points that the run has reached, and whose hooks have not passed it yet. */
    owed: OwedPoint[];
    /** The error that the run ends in once its `task:error` hooks have run. */
    failing: TaskError | null;
  };
  wait: OpenWait | null;
  ended: "complete" | "error" | "cancelled" | null;
  /** How often the run has ended. No process or workspace may last from one count to the next. */
  endings: number;

  files: Checkpoint;
  /** Null until a first change is saved. */
  checkpoint: string | null;
  edits: PersonEdit[];
  /** True when the person, and no agent, is why the proof may no longer cover the change. */
  isEditedSinceProof: boolean;
  /** The command lines that are running, by id. */
  commands: ReadonlyMap<string, string>;
  warnings: string[];
  usage: Usage;
  /** In US dollars. Null once a reply's price was unknown. */
  cost: number | null;

  plan: Plan | null;
  work: Work | null;
  review: Review | null;
  proof: Proof | null;
  hunksRequest: { id: number; seconds: number } | null;
  delivery: DeliveryChoice;
  /** What `checkpoint` was when the run last completed. */
  completedCheckpoint: string | null;
  branch: string | null;
  deliveredCommit: string | null;
  /** What that commit holds, for as long as the base is the same. */
  deliveredFiles: Checkpoint;
  pullRequest: PullRequest | null;
  /** The latest result and error, which stay when the run goes on. */
  result: Result | null;
  error: TaskError | null;
}

export function startState({
  id,
  name,
  owner,
  options,
  workflow,
  model,
  belonging,
  duty,
  images = [],
  seq,
  at,
}: EventOf<"run_started">): RunState {
  return {
    id,
    name,
    owner,
    seq,
    createdAt: at,
    updatedAt: at,
    options,
    workflow,
    model,
    isModelChanged: false,
    windows: new Map(),
    belonging,
    images,
    fork: null,
    swarm: null,
    loop: null,
    errand: duty ? startErrand(duty, at) : null,
    skill: startSkillWork(options),
    pages: new Map(),
    carried: null,
    lane: null,
    prepared: null,
    baseline: null,
    visit: null,
    attempts: new Map(),
    firings: new Map(),
    conversations: new Map(),
    messages: [],
    heard: 0,
    queued: [],
    hearers: [],
    answers: [],
    consents: new Map(),
    faults: [],
    hooks: { points: [], owed: ["task:received"], failing: null },
    wait: null,
    ended: null,
    endings: 0,
    files: new Map(),
    checkpoint: null,
    edits: [],
    isEditedSinceProof: false,
    commands: new Map(),
    warnings: [],
    usage: NO_USAGE,
    cost: model.rates ? 0 : null,
    plan: null,
    work: null,
    review: null,
    proof: null,
    hunksRequest: null,
    // The project's branch gathers the work, so no task opens a pull request of its own.
    delivery: duty ? { as: "branch" } : {},
    completedCheckpoint: null,
    branch: null,
    deliveredCommit: null,
    deliveredFiles: new Map(),
    pullRequest: null,
    result: null,
    error: null,
  };
}

/** For what the order of events guarantees. A broken guarantee fails one run, never the worker. */
export function required<Value>(value: Value | null | undefined, what: string): Value {
  if (value === null || value === undefined) throw new Error(`The run has no ${what}.`);
  return value;
}

export function stepNamed(state: RunState, name: string): Step {
  return required(state.workflow.steps[name], `step "${name}"`);
}

export function currentStep(state: RunState): Step | null {
  return state.visit && stepNamed(state, state.visit.step);
}

export function currentAgent(state: RunState): WorkingAgent {
  const step = currentStep(state);
  const name = required(step && "agent" in step ? step.agent : null, "agent at work");
  const agent = required(state.workflow.agents[name], `agent "${name}"`);
  const member = state.loop?.team.agents.find((each) => each.name === state.visit?.member);
  return member ? asMember(agent, member) : { ...agent, name };
}

/** Null in a step that is no agent's, and in a team's until a turn has begun. */
export function nameOfAgent(state: RunState): string | null {
  const step = currentStep(state);
  if (!step || !("agent" in step)) return null;
  return "team" in step ? (state.visit?.member ?? null) : step.agent;
}

export function currentConversation(state: RunState): Conversation {
  return required(state.conversations.get(currentAgent(state).name), "conversation");
}

export function currentModel(state: RunState): ModelChoice {
  return currentConversation(state).model ?? state.model;
}

/** Which of a skill build's forms the run waits at, if any. */
export function formOf({ wait }: { wait?: Wait | null }): "answers" | "decisions" | undefined {
  return wait && "form" in wait ? wait.form : undefined;
}

export function wasStopped({ phase }: Call): boolean {
  return phase === "interrupted" || phase === "dropped";
}

export function hasUnheardMessages(state: RunState): boolean {
  return state.heard < state.messages.length;
}

export function withVisit(state: RunState, change: Partial<Visit>): RunState {
  return state.visit ? { ...state, visit: { ...state.visit, ...change } } : state;
}

export function withEntry<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key, value: Value | null): Map<Key, Value> {
  const next = new Map(map);
  if (value === null) next.delete(key);
  else next.set(key, value);
  return next;
}
