import { ndJsonStream, type Stream } from "@agentclientprotocol/sdk";
import type { Program } from "../../ports/sandbox.ts";
import type { Audience } from "../moves.ts";

/** Of the calls that a program has begun and not ended, so many are remembered. */
export const MOST_OPEN_CALLS = 200;
const MOST_LINE_BYTES = 32 * 1024 * 1024;

export interface Terms {
  root: string;
  model: string;
  mayEdit: boolean;
  mayRun: boolean;
  /** The program that serves the engine's tools over MCP. It needs `env`, which the agent itself has too. */
  toolServer: { command: string; args: string[]; env: Record<string, string> };
}

export interface Link {
  /** Starts a turn, which ends in an `end` move. */
  prompt(text: string): void;
  /** Settles when the program's output has ended, or can't be made sense of. */
  over: Promise<void>;
}

/** One protocol by which outside agents are spoken to. */
export interface Driver {
  /** What the program is started with, beside what the operator has declared. */
  launch(terms: Terms): { args: string[]; env: Record<string, string> };
  attach(program: Program, terms: Terms, audience: Audience): Link;
}

/** A program's output as one JSON object to a line. A line that is none is complained of to `write`. */
export function jsonLines({ output }: Program, write: (text: string) => void): Stream {
  const input = new WritableStream<Uint8Array>({ write: (bytes) => write(Buffer.from(bytes).toString()) });
  return ndJsonStream(input, ReadableStream.from(output), { maxMessageBytes: MOST_LINE_BYTES });
}
