// This file ships as it is, so it imports nothing. The compiler holds the implementation to it.

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export interface LoopTask {
  /** Tasks are worked on in the order of their ids. */
  id: number;
  title: string;
  status: "open" | "done" | "replaced";
  failures: number;
  /** The agent that added it, and then those that have had a turn on it. */
  agents: string[];
}

/** A call of one of a team's tools, or with `from: null` a call from the engine. */
export interface Interaction {
  id: number;
  at: number;
  from: string | null;
  to: string[];
  tool: string;
  input: Record<string, Json>;
}

export interface AgentState {
  name: string;
  model: string | null;
  memory: string[];
  goals: string[];
  tasks: LoopTask[];
  /** The latest that it sent or got. */
  interactions: Interaction[];
  /** The ids of the interactions that it has yet to act on. */
  unanswered: number[];
  turns: number;
}

export type ChangeEvent = {
  /** The agent that made the change, or whose the changed object is. */
  source: string;
  type: "added" | "modified" | "removed";
  /** The whole state of `source` after the change. */
  state: AgentState;
} & (
  | { kind: "agent"; object: AgentState }
  | { kind: "memory" | "goal"; object: string }
  | { kind: "task"; object: LoopTask }
  | { kind: "interaction"; object: Interaction }
);

export interface ToolParam {
  name: string;
  type: "string" | "number" | "integer" | "boolean" | "array" | "object";
  description?: string;
  required?: boolean;
  enum?: string[];
  items?: Exclude<ToolParam["type"], "array">;
}

/** As an agent is written in the team file, but for `prompt`. */
export interface AgentOptions {
  model?: string;
  /** `AGENT` for all of its calls, or `AGENT.TOOL` for one. */
  subscribesTo?: string[];
  tools?: Record<string, { params?: ToolParam[]; description?: string; does?: "plan" | "finish" | "fail" }>[];
  /** The template's text, not a path. */
  prompt?: string;
  starts?: boolean;
  closes?: boolean;
  executor?: string;
}

export interface LoopOptions {
  /** Default: the latest loop's, else the current folder. */
  repo?: string;
  /** A workflow's name in the team file. */
  team?: string;
  model?: string;
  setup?: string;
  checks?: string[];
  budget_limit?: number;
  max_cost?: number;
  review?: boolean;
  on_guard?: "ask" | "deny" | "abort";
  uncommitted?: boolean;
}

/** The fields of a task that a loop's caller needs most. It has all that the REST API gives. */
export interface Task {
  id: string;
  name: string;
  status: string;
  tokensUsed: number;
  cost: number | null;
  waiting?: { id: string; kind: string };
  proof?: { verdict: "proven" | "passing" | "disputed" | "failed" | "unchecked" };
  result?: { summary: string; branch: string | null };
  error?: { message: string; code: string; recoverable: boolean };
}

/** Plain JSON. Its other fields are those of `.claude-looper/state.json`. */
export interface Snapshot {
  version: number;
  goal: string;
  agents: Record<string, AgentState>;
  queue: string[];
  handOffs: number;
}

interface Subscription {
  (name: "change", listener: (event: ChangeEvent) => void): unknown;
  /** What the command would tell the person. */
  (name: "notice", listener: (text: string) => void): unknown;
}

export declare const agentCore: {
  /** A copy of each agent's state, by name. */
  readonly agents: Record<string, AgentState>;
  /** Adds an agent to the team, or changes the given options of the one with that name. */
  registerAgent(name: string, options?: AgentOptions): AgentState;

  addMemory(agent: string, text: string): Promise<void>;
  removeMemory(agent: string, text: string): Promise<void>;
  addGoal(agent: string, text: string): Promise<void>;
  removeGoal(agent: string, text: string): Promise<void>;
  addTask(agent: string, title: string): Promise<void>;
  updateTask(id: number, change: Partial<Pick<LoopTask, "title" | "status">>): Promise<void>;
  removeTask(id: number): Promise<void>;

  /** Does what `proofloop loop GOAL` does. Gives the task once it has ended or waits for a person. */
  run(goal: string, options?: LoopOptions): Promise<Task>;
  /** Has `run` or `resume` give its task, with the state saved. */
  pause(): Promise<void>;
  snapshot(): Promise<Snapshot>;
  /** Goes on from a snapshot, else from the state file. One that has no goal yet only restores the agents: null. */
  resume(snapshot?: Snapshot | null, options?: LoopOptions): Promise<Task | null>;

  on: Subscription;
  once: Subscription;
  off: Subscription;
};
