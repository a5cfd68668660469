import { loadNotes } from "../context/notes.ts";
import type { RunState } from "../core/state.ts";
import { titleOf } from "../core/title.ts";
import type { Lesson } from "../ports/memory.ts";
import type { Note } from "../ports/notes.ts";
import type { Store } from "../ports/store.ts";
import { isScripted, MAX_LESSON_CHARACTERS, type MemoryNote } from "../protocol/index.ts";
import { clip, MOST_NOTES, mainPaths } from "./limits.ts";
import { notesOn } from "./recall.ts";
import { repositoryKey } from "./repository-key.ts";

const FACTS_OF_A_TASK = 5;
const PATHS_OF_A_NOTE = 4;

let note: Note | undefined;

/** The same for two sentences that differ only in case, spacing, backticks or the closing stop. */
function gistOf(text: string): string {
  return clip(text.replaceAll("`", ""))
    .toLowerCase()
    .replace(/[.!。]$/, "");
}

function factsOf({ work }: RunState, known: MemoryNote[]): Lesson[] {
  const said = new Set(known.flatMap(({ kind, text }) => (kind === "own" ? gistOf(text) : [])));
  const facts = new Map(work?.learned?.map((text) => [gistOf(text), clip(text)]));
  return [...facts]
    .filter(([subject]) => subject !== "" && !said.has(subject))
    .slice(0, FACTS_OF_A_TASK)
    .map(([subject, text]) => ({ kind: "fact", subject, text }));
}

function changeOf({ id, options, files, branch }: RunState): Lesson[] {
  if (files.size === 0) return [];
  note ??= loadNotes();
  const paths = mainPaths(files.values()).slice(0, PATHS_OF_A_NOTE);
  const text = note("memory_change", { title: titleOf(options.task), branch, paths, more: files.size - paths.length });
  return [{ kind: "change", subject: id, text: clip(text, MAX_LESSON_CHARACTERS) }];
}

/** Writes what a completing task has learned and changed. Safe to repeat. */
export async function remember(state: RunState, store: Store): Promise<void> {
  const { id, owner, options, work } = state;
  if (options.repo === undefined || isScripted(state.model.ref)) return;
  const repo = repositoryKey(options.repo);
  const known = work?.learned?.length ? await notesOn(store, owner, repo) : [];
  const lessons = [...changeOf(state), ...factsOf(state, known)];
  const { own: _own, ...most } = MOST_NOTES;
  if (lessons.length > 0) await store.memory.learn(owner, { repo, runId: id, lessons, most });
}
