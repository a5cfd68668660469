import type { RunState } from "../core/state.ts";
import type { Store } from "../ports/store.ts";
import type { MemoryNote, Task } from "../protocol/index.ts";
import { clip, MOST_NOTES, mainPaths } from "./limits.ts";
import { repositoryKey } from "./repository-key.ts";

const HISTORY_TASKS = 5;
const WEIGHTIEST_FIRST: MemoryNote["kind"][] = ["own", "fact", "change"];

export interface Recollection {
  /** The project's memory: the person's own notes, then facts, then changes, each the newest first. */
  memory: string[];
  /** The user's latest other tasks on this repository, the newest first. */
  history: { title: string; status: string; summary: string; files: string[] }[];
}

export async function notesOn({ memory }: Store, owner: string, repo: string): Promise<MemoryNote[]> {
  const limit = MOST_NOTES.own + MOST_NOTES.fact + MOST_NOTES.change;
  return (await memory.list(owner, { repo, limit })).notes;
}

/** What the history holds has had its keys blanked, after which it may name no repository. */
function isSpellingOf(key: string, repo: string): boolean {
  try {
    return repositoryKey(repo) === key;
  } catch {
    return false;
  }
}

function retell({ title, status, result, error, plan }: Task): Recollection["history"][number] {
  const summary = status === "error" ? error?.message : (result ?? plan)?.summary;
  return { title, status, summary: clip(summary ?? ""), files: mainPaths(result?.filesChanged ?? []) };
}

export async function recall({ id, owner, options: { repo } }: RunState, store: Store): Promise<Recollection> {
  if (repo === undefined) return { memory: [], history: [] };
  const key = repositoryKey(repo);
  const [notes, recent] = await Promise.all([notesOn(store, owner, key), store.runs.listings.repositories(owner)]);
  const repos = [repo, ...recent.filter((other) => isSpellingOf(key, other))];
  const tasks = await store.runs.latestOn(owner, { repos, except: id, limit: HISTORY_TASKS });
  return {
    memory: WEIGHTIEST_FIRST.flatMap((kind) => notes.flatMap((note) => (note.kind === kind ? note.text : []))),
    history: tasks.map(retell),
  };
}
