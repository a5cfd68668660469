import { randomUUID } from "node:crypto";
import { isAtRest, isProblem, LoopSnapshot, type ProblemCode, Task } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { readTask } from "../runs/read.ts";
import { checksumOf, type SavedLoop } from "./saved.ts";

const Started = z.object({ id: z.string() });

function nullFor(code: ProblemCode): (error: unknown) => null {
  return (error) => {
    if (isProblem(error) && error.code === code) return null;
    throw error;
  };
}

/** Null for a task of another data folder, or one that has been deleted. */
export async function knownTask(client: ApiClient, id: string): Promise<Task | null> {
  return z.guid().safeParse(id).success ? readTask(client, id).catch(nullFor("not_found")) : null;
}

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
  const { id } = hasBegun
    ? // By this key, a command that dies before it has noted the new task finds that one again.
      await client.json(Started, "/agent/loops", {
        body: { snapshot: saved, repo },
        idempotencyKey: checksumOf({ saved, repo }),
      })
    : await client.json(Started, "/agent/task", {
        body: { ...options, task: goal, repo, loop: { team, progress: { agents, queue, handOffs } } },
        idempotencyKey: randomUUID(),
      });
  return withTask(saved, await readTask(client, id));
}
