import type { ReplyStream } from "../ports/models.ts";
import { isObject } from "./json.ts";
import { type Call, type Draft, type ReplyReader, ReportedError, type Wire } from "./wire.ts";

/** Reading on after the final event gets the usage, and leaves the connection fit for the next call. */
const TRAILER_MS = 2000;

export class BrokenReply extends Error {
  constructor(readonly how: "silent" | "unfinished" | "web_page") {
    super(how);
  }
}

async function openEvents(wire: Wire, call: Call, signal: AbortSignal): Promise<AsyncIterable<unknown> | unknown[]> {
  const { data, response } = await wire.open(call, signal);
  const type = response.headers.get("content-type") ?? "";
  if (type.includes("html")) throw new BrokenReply("web_page");
  if (!type.includes("json")) return data;
  const body: unknown = await response.json();
  if (isObject(body) && body.error) throw new ReportedError(body);
  return wire.eventsOf(body);
}

/** Makes one request and reads its reply to the final event, or throws. */
export async function attempt(wire: Wire, call: Call, stream: ReplyStream & { idleMs: number }): Promise<Draft> {
  const reader: ReplyReader = wire.read(call, stream.onText);
  const request = new AbortController();
  const stop = (): void => request.abort();
  let timer = setTimeout(stop, stream.idleMs);
  stream.signal.addEventListener("abort", stop);
  try {
    stream.signal.throwIfAborted();
    for await (const event of await openEvents(wire, call, request.signal)) {
      const hadEnded = reader.hasEnded();
      if (reader.take(event) && !hadEnded) timer.refresh();
      if (hadEnded || !reader.hasEnded()) continue;
      clearTimeout(timer);
      timer = setTimeout(stop, TRAILER_MS);
    }
    // On an abort, the SDKs end their streams as if all were well.
    if (!reader.hasEnded()) throw new BrokenReply("unfinished");
  } catch (error) {
    if (reader.hasEnded()) return reader.draft();
    const wasSilent = request.signal.aborted;
    stop();
    throw wasSilent ? new BrokenReply("silent") : error;
  } finally {
    clearTimeout(timer);
    stream.signal.removeEventListener("abort", stop);
  }
  return reader.draft();
}
