import { isAtRest, LoopSnapshot, Task } from "@proofloop/engine/protocol";
import { type ApiClient, nullFor } from "../api-client.ts";
import { knownTask, readTask } from "../runs/read.ts";
import { startTask } from "../runs/start.ts";
import { checksumOf, type SavedLoop } from "./saved.ts";

export async function cancelTask(client: ApiClient, id: string): Promise<void> {
  await client.json(Task, `/agent/task/${id}/cancel`, { body: {} }).catch(nullFor("conflict"));
}

/** A task that waits for a person is left to wait. */
export async function pauseTask(client: ApiClient, id: string): Promise<void> {
  const task = await knownTask(client, id);
  if (task && !isAtRest(task.status)) await cancelTask(client, id);
}

function withTask(saved: SavedLoop, { id, name, status }: Task): SavedLoop {
  return { ...saved, task: { ...saved.task, id, name, status } };
}

/** As its task has it now. One that has not read its repository yet still stands where it began. */
export async function refreshed(client: ApiClient, saved: SavedLoop): Promise<SavedLoop> {
  const { id } = saved.task;
  const snapshot = await client.json(LoopSnapshot, `/agent/task/${id}/loop`).catch(nullFor("conflict"));
  return snapshot ? { ...saved, ...snapshot } : withTask(saved, await readTask(client, id));
}

/** Starts a task that goes on from a detached state. */
export async function startFrom(client: ApiClient, saved: SavedLoop, repo: string): Promise<SavedLoop> {
  const { goal, team, agents, queue, handOffs, base, options } = saved;
  const hasBegun = base.commit !== null || base.branch !== null;
  const task = hasBegun
    ? // By this key, a command that dies before it has noted the new task finds that one again.
      startTask(
        client,
        { snapshot: saved, repo },
        { path: "/agent/loops", idempotencyKey: checksumOf({ saved, repo }) },
      )
    : startTask(client, { ...options, task: goal, repo, loop: { team, progress: { agents, queue, handOffs } } });
  return withTask(saved, await task);
}
