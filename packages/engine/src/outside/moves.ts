import type { Block, Entry, Reply, ToolOffer, ToolResult } from "../protocol/index.ts";

/** That of the MCP server with the engine's tools. */
export const SERVER_NAME = "proofloop";

/** A model call as an outside agent wants it, in no provider's format. */
export interface WishedCall {
  system: string;
  tools: ToolOffer[];
  entries: Entry[];
  /** In base 64, by blob. */
  images: Map<string, string>;
  maxOutputTokens: number;
}

export interface ModelMove {
  kind: "model";
  wish: WishedCall;
  /** Aborts when the agent has stopped waiting. */
  gone: AbortSignal;
  /** Whether the log has been told of its size. */
  isAnnounced?: boolean;
  answer(reply: Reply): void;
}

/** A call to one of the engine's tools. */
export interface ToolMove {
  kind: "tool";
  name: string;
  input: unknown;
  gone: AbortSignal;
  answer(result: ToolResult): void;
}

/** The agent asks whether it may run a shell command. */
export interface CommandMove {
  kind: "command";
  id: string;
  command: string;
  allow(): void;
  /** False where the protocol has no place for the reason. */
  refuse(reason: string): boolean;
}

/** One of the agent's own tools has ended. */
export interface ReportMove {
  kind: "report";
  id: string;
  name: string;
  input: unknown;
  result: ToolResult;
  onlyLooks: boolean;
  /** Of a command, where the agent tells it. */
  exitCode?: number;
}

/** It has nothing more to do for the last prompt or, with a `fault`, ever. */
interface EndMove {
  kind: "end";
  fault?: string;
}

/** What an outside agent does, by whichever of its channels the engine hears of it. */
export type Move = ModelMove | ToolMove | CommandMove | ReportMove | EndMove;

export interface Audience {
  hear(move: Move): void;
  hearWords(words: Exclude<Block, { type: "tool_call" }>): void;
}
