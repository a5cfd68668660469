import type { KnownRepository, SavedRepository, User } from "../protocol/index.ts";

/** What a user's next tasks start from. */
export interface Preferences {
  model(user: User): Promise<string | null>;
  /** Null goes back to the server's default. */
  setModel(user: User, model: string | null): Promise<void>;
  /** The saved ones and those of recent tasks, the most recently used first. */
  repositories(user: User): Promise<KnownRepository[]>;
  /** Checks it as the start of a task would, and replaces what was saved for its location. */
  saveRepository(user: User, repository: SavedRepository): Promise<void>;
  forgetRepository(user: User, location: string): Promise<void>;
}
