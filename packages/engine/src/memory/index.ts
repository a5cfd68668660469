import type { RunState } from "../core/state.ts";
import type { Store } from "../ports/store.ts";

export interface Recollection {
  /** The project's memory, the newest note first. */
  memory: string[];
  /** The user's latest other tasks on this repository, the newest first. */
  history: { title: string; status: string; summary: string; files: string[] }[];
}

export async function recall(_state: RunState, _store: Store): Promise<Recollection> {
  return { memory: [], history: [] };
}

/** Writes what a completing task has learned. Safe to repeat. */
export async function remember(_state: RunState, _store: Store): Promise<void> {}
