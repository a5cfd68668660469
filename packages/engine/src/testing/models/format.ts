import type { IncomingHttpHeaders } from "node:http";
import type { z } from "zod";
import { describeIssues, issuesOf, type Usage } from "../../protocol/index.ts";
import type { Completion } from "./completion.ts";
import type { Prompt } from "./prompt-cache.ts";
import type { SeenRequest, StandInOptions } from "./script.ts";

export class Rejection extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly code: string | null = null,
  ) {
    super(message);
  }
}

export interface Answer {
  /** For a client that didn't ask for a stream. */
  whole: unknown;
  contentFrames: string[];
  finalFrames: string[];
}

interface Accepted {
  seen: Pick<SeenRequest, "model" | "system" | "toolNames" | "messages" | "images" | "maxOutputTokens">;
  streamed: boolean;
  prompt: Prompt;
  answer(completion: Completion, usage: Usage | null): Answer;
}

/** One wire format, from the server's side. */
export interface Format {
  api: SeenRequest["api"];
  /** Throws a `Rejection` for all that the real service refuses. */
  accept(body: unknown, options: StandInOptions, headers: IncomingHttpHeaders): Accepted;
  tooLong(tokens: number, options: StandInOptions): Rejection;
  errorBody(rejection: Rejection, options: StandInOptions): unknown;
  errorFrame: string;
  keepAliveFrame: string;
}

export function check(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Rejection(message);
}

export function checkShape<Schema extends z.ZodType>(schema: Schema, body: unknown, status = 400): z.output<Schema> {
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new Rejection(describeIssues(issuesOf(parsed.error)), status);
  return parsed.data;
}

export function namedFrame(event: { type: string; [field: string]: unknown }): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

/** Splits text into pieces of growing size, as deltas come. */
export function deltasOf(text: string): string[] {
  const pieces: string[] = [];
  for (let start = 0, size = 7; start < text.length; size = Math.min(size * 3, 4001)) {
    const end = start + size + (text.slice(start, start + size).isWellFormed() ? 0 : 1);
    pieces.push(text.slice(start, end));
    start = end;
  }
  return pieces;
}
