import type { RunEvent } from "../protocol/index.ts";

/** Counts what this process does, for an operator's metrics and log. */
export interface Meter {
  appended(run: { id: string; name: string; owner: string }, events: RunEvent[]): void;
  holding(runs: number): void;
  callback(outcome: "received" | "retried" | "dropped"): void;
}
