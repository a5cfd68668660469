import { z } from "zod";
import type { Connection, ModelRequest } from "../ports/models.ts";
import type { Reply, Usage } from "../protocol/index.ts";
import type { Placeholders } from "./history.ts";
import type { Traits } from "./traits.ts";

/** All that decides the bytes of one request. */
export interface Call {
  connection: Connection;
  request: ModelRequest;
  traits: Traits;
  placeholders: Placeholders;
}

/** A reply before it is priced. A count of zero is one that the server didn't report. */
export type Draft = Omit<Reply, "cost">;

export interface ReplyReader {
  /** False for an event that only keeps the connection alive. */
  take(event: unknown): boolean;
  hasEnded(): boolean;
  draft(): Draft;
}

/** One wire format, from the client's side. */
export interface Wire {
  open(call: Call, signal: AbortSignal): Promise<{ data: AsyncIterable<unknown>; response: Response }>;
  read(call: Call, onText: (piece: string) => void): ReplyReader;
  /** The events that a reply amounts to when it comes as plain JSON. */
  eventsOf(body: unknown): unknown[];
  listModels(connection: Connection, signal: AbortSignal): Promise<unknown>;
  /** Where the format has a route for one model, which knows aliases that the list lacks. */
  describeModel?(connection: Connection, id: string, signal: AbortSignal): Promise<unknown>;
  lookUp?(call: Call, signal: AbortSignal): Promise<Partial<Traits>>;
}

/** An error that came under HTTP 200. It has the body where the SDKs' own errors have it. */
export class ReportedError extends Error {
  constructor(readonly error: unknown) {
    super("The server reported an error.");
  }
}

export const Count = z.number().nonnegative().catch(0);
export const Text = z.string().catch("");

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
