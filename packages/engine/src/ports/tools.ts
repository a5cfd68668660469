import type {
  ContextItem,
  OnGuard,
  Submission,
  ToolAnswer,
  ToolInput,
  ToolName,
  ToolResult,
  ToolWait,
} from "../protocol/index.ts";
import type { Note } from "./notes.ts";
import type { Sandbox } from "./sandbox.ts";
import type { FileLimits, WatchCommand } from "./workspace.ts";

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
    }
  | { wait: ToolWait }
  /** Ends the task with `hook_abort`. The text is for a person. */
  | { abort: string };
