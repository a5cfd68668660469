import { requireSameWait } from "../core/answers.ts";
import type { RunState } from "../core/state.ts";
import { taskOf } from "../core/task-view.ts";
import type { EventBody, Task, User } from "../protocol/index.ts";
import { type Installation, noSuchTask, ownTask, requireTrust } from "./installation.ts";

interface Address {
  user: User;
  id: string;
  waitingId?: string;
  /** True for an answer that sets the task to work again, which not every user may do. */
  startsWork?: boolean;
  /** True for one that stores text or files. They may quote the task's key, which only a process that holds it can blank. */
  mayQuoteKey?: boolean;
}

/** Records a person's answer. If the run moves meanwhile, the answer is judged again on the new state. */
export async function answer(
  installation: Installation,
  { user, id, waitingId, startsWork, mayQuoteKey }: Address,
  eventsFor: (state: RunState) => EventBody[] | Promise<EventBody[]>,
): Promise<Task> {
  const { log, keychain } = installation;
  await ownTask(installation, user, id);
  if (startsWork) requireTrust(user, "builder", "set a task to work");
  for (let state = await log.load(id); ; state = await log.load(id, state)) {
    requireSameWait(state, waitingId);
    if (mayQuoteKey) await keychain.recall(state);
    const events = await eventsFor(state);
    const outcome = events.length > 0 ? await log.append(state, events, null) : state;
    if (outcome === "lease_lost") throw noSuchTask();
    if (typeof outcome !== "string") return taskOf(outcome);
  }
}
