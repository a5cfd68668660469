import type { MemoryNote, NoteEdit, NoteForm, NotePage, NoteQuery, User } from "../protocol/index.ts";

/** The notes that a user's tasks on a repository start with. Writing one takes the trust that steering a task does. */
export interface Memory {
  notes(user: User, query: NoteQuery): Promise<NotePage>;
  /** Those that have notes, the most recently written first. */
  repositories(user: User): Promise<{ repo: string; notes: number }[]>;
  add(user: User, form: NoteForm): Promise<MemoryNote>;
  edit(user: User, id: string, edit: NoteEdit): Promise<MemoryNote>;
  remove(user: User, id: string): Promise<void>;
}
