import type {
  Attention,
  HistoryPage,
  ModelWish,
  Period,
  PeriodQuery,
  Task,
  TaskQuery,
  User,
} from "../protocol/index.ts";
import type { Preferences } from "./preferences.ts";

/** A user's own tasks, taken together. */
export interface History {
  preferences: Preferences;
  page(user: User, query: TaskQuery): Promise<HistoryPage>;
  periods(user: User, query: PeriodQuery): Promise<Period[]>;
  attention(user: User): Promise<Attention>;
  /** Starts a new task with the same instruction and options, on the repository as it is now. */
  runAgain(user: User, id: string, wish: Partial<ModelWish>): Promise<Task>;
}
