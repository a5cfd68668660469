import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";

export interface Laps {
  /** From the start of the work to the first model request. */
  firstRequestMs: number;
  /** From the end of each reply to the start of the next request, which leaves out the stand-in's own time. */
  turnsMs: number[];
}

const arrivals: number[] = [];
const departures: number[] = [];

function noteInto(times: number[]): (message: unknown) => void {
  return (message) => {
    if ((message as { request: IncomingMessage }).request.method === "POST") times.push(performance.now());
  };
}
subscribe("http.server.request.start", noteInto(arrivals));
subscribe("http.server.response.finish", noteInto(departures));

/** Times work by the requests that the stand-in in this process gets. */
export async function time(work: () => Promise<void>): Promise<Laps> {
  arrivals.length = 0;
  departures.length = 0;
  const start = performance.now();
  await work();
  const [first = Number.NaN, ...later] = arrivals;
  return { firstRequestMs: first - start, turnsMs: later.map((at, turn) => at - (departures[turn] ?? Number.NaN)) };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}
