import type { MemoryNote, NotePage, NoteQuery } from "../protocol/index.ts";

/** A note of a task's. Two with one `subject` are the same note, whichever task writes it. */
export interface Lesson {
  kind: "fact" | "change";
  subject: string;
  text: string;
}

interface Lessons {
  repo: string;
  runId: string;
  lessons: Lesson[];
  /** How many of each kind the repository keeps. The oldest go. */
  most: Record<Lesson["kind"] | "deleted", number>;
}

/** Each user's notes on each repository. A `repo` is compared exactly. */
export interface MemoryNotes {
  /** The newest first. */
  list(owner: string, query: NoteQuery): Promise<NotePage>;
  /** Those that have notes, the most recently written first. */
  repositories(owner: string): Promise<{ repo: string; notes: number }[]>;
  find(owner: string, id: string): Promise<MemoryNote | null>;
  /** How many a person has written or edited, on one repository or on all. */
  countOwn(owner: string, repo?: string): Promise<number>;
  add(owner: string, note: { repo: string; text: string }): Promise<MemoryNote>;
  /** Makes it the person's own. Null when there is no such note. */
  edit(owner: string, id: string, text: string): Promise<MemoryNote | null>;
  remove(owner: string, id: string): Promise<boolean>;
  /** Passes over what a person has edited or deleted, and changes nothing when it is repeated. */
  learn(owner: string, lessons: Lessons): Promise<void>;
}
