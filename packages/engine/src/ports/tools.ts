import type {
  ContextItem,
  DesktopTool,
  EventBody,
  LoopAgent,
  LoopInput,
  LoopTool,
  OnGuard,
  PlanSubmission,
  Report,
  Submission,
  ToolAnswer,
  ToolInput,
  ToolName,
  ToolResult,
  ToolWait,
  UnitTool,
} from "../protocol/index.ts";
import type { Note } from "./notes.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Web } from "./web.ts";
import type { FileLimits, WatchCommand } from "./workspace.ts";

export type UnitCall = { [Name in UnitTool]: { tool: Name; input: ToolInput<Name> } }[UnitTool];

export type DesktopCall = { [Name in DesktopTool]: { tool: Name; input: ToolInput<Name> } }[DesktopTool];

/** All that a tool may use. */
export interface ToolContext {
  /** The tools that this agent was offered. */
  offered: readonly ToolName[];
  /** Opens the workspace on first use. */
  sandbox(): Promise<Sandbox>;
  /** Call it right before a shell command: it runs the project's setup, and records that the command started. */
  beforeCommand(): Promise<void>;
  watch: WatchCommand;
  isDenied(path: string): boolean;
  /** The blob that this agent last saw at a path. */
  lastSeen(path: string): string | undefined;
  limits: FileLimits;
  /** The bytes that the change holds, apart from one path. */
  changeBytesWithout(path: string): number;
  baseBranch: string | null;
  onGuard: OnGuard;
  /** Set when this same call asked to wait before, and the person has answered. */
  answer: ToolAnswer | null;
  useSkill(input: ToolInput<"skill">, context: ToolContext): Promise<ToolOutcome>;
  /** Whether the task's plans are made of units. */
  isSwarm: boolean;
  useUnitTool(call: UnitCall, context: ToolContext): ToolOutcome;
  /** Present where the agent has a turn in a team. */
  team?: { member: LoopAgent; handOff(tool: LoopTool, input: LoopInput): EventBody[] };
  /** The other unit of a swarm that keeps this agent from changing a path. */
  keeperOf(path: string): string | null;
  /** Why a swarm can't be made from a plan. */
  faultsOf(plan: PlanSubmission): Promise<string[]>;
  /** The pass criteria that a report does not meet. */
  unmetBy(report: Report): Promise<string[]>;
  delegate(input: ToolInput<"delegate">, context: ToolContext): Promise<ToolOutcome>;
  submitSections(text: string, context: ToolContext): Promise<ToolOutcome>;
  useDesktop(call: DesktopCall, context: ToolContext): Promise<ToolOutcome>;
  web: Web;
  /** Stores a page's text with the run, and gives its blob. */
  keep(text: string): Promise<string>;
  /** The most that a result should hold, so that it fits the model's window. */
  resultCharacters: number;
  note: Note;
  signal: AbortSignal;
}

export type ToolOutcome =
  | {
      result: ToolResult;
      /** What may have changed in the workspace. A check's new files are only by-products. */
      touched?: { path: string } | { command: string; isCheck?: boolean };
      submission?: Submission;
      /** For the context view. */
      loaded?: ContextItem[];
      /** Recorded together with the result. */
      events?: EventBody[];
    }
  | { wait: ToolWait }
  /** Ends the task with `hook_abort`. The text is for a person. */
  | { abort: string };
