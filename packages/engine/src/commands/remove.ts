import { rm } from "node:fs/promises";
import { buildFolder } from "../builder/log-files.ts";
import { Problem, type User } from "../protocol/index.ts";
import { type Installation, ownTask } from "./installation.ts";

/** Deletes a task's log, files, notes and unsent callbacks. Its branch is the user's, and stays. */
export async function removeTask(installation: Installation, user: User, id: string): Promise<void> {
  const { log } = installation;
  for (;;) {
    await ownTask(installation, user, id);
    const state = await log.load(id);
    if (!state.ended) throw new Problem("conflict", "The task has not ended. Cancel it first, then delete it.");
    if (!(await log.remove(state))) continue;
    if (state.skill) await rm(buildFolder(installation.home, state), { recursive: true, force: true });
    return;
  }
}
