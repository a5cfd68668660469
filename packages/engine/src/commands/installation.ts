import type { User } from "../engine.ts";
import { Problem, type Task } from "../protocol/index.ts";
import type { Parts } from "../runtime/parts.ts";

/** The parts, and the settings that only commands need. */
export interface Installation extends Parts {
  home: string;
  /** The operator's model for tasks that name none. */
  defaultModel: string | null;
  /** False when the operator has named one kind of sandbox. */
  choosesSandbox: boolean;
}

const TASK_ID = /^[0-9a-f-]{36}$/;

export async function ownTask({ store }: Installation, user: User, id: string): Promise<Task> {
  const task = TASK_ID.test(id) ? await store.runs.find(user.id, { id }) : null;
  if (!task) throw new Problem("not_found", "There is no task with that id. GET /api/agent/tasks lists yours.");
  return task;
}
