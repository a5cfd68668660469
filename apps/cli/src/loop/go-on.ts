import { isDeepStrictEqual } from "node:util";
import { openBoard, progressOf } from "@proofloop/engine/core";
import { Corrections, isAtRest, Task } from "@proofloop/engine/protocol";
import type { ApiClient } from "../api-client.ts";
import { latestEventId } from "../follow/events.ts";
import { knownTask } from "../runs/read.ts";
import { detached, type SavedLoop } from "./saved.ts";
import { cancelTask, pauseTask, refreshed, startFrom } from "./task.ts";
import { type ChosenTeam, changedSettings, type Wishes } from "./wishes.ts";

interface Wanted extends Pick<Wishes, "settings" | "progress"> {
  repo: string;
  chosen: ChosenTeam;
}

/** A loop whose task is under way, and the id of that task's last event from before. */
export interface Launched {
  saved: SavedLoop;
  after: number;
}

/** A task's team, repository and most of its settings are frozen into it. */
function canCarryOn(task: Task, saved: SavedLoop, { repo, chosen, settings }: Wanted): boolean {
  return (
    task.repo === repo &&
    (task.status !== "error" || Boolean(task.error?.recoverable)) &&
    isDeepStrictEqual(chosen.team, saved.team) &&
    Object.keys(changedSettings(settings, saved.options)).every((name) => name in Corrections.shape)
  );
}

async function carryOn(client: ApiClient, task: Task, saved: SavedLoop, { settings }: Wanted): Promise<Launched> {
  const corrections = changedSettings(settings, saved.options);
  const isCorrected = Object.keys(corrections).length > 0;
  if (isCorrected) await cancelTask(client, task.id);
  const after = await latestEventId(client, task.id);
  const waitsForAnswer = task.waiting && task.waiting.kind !== "key";
  if (isCorrected || (isAtRest(task.status) && !waitsForAnswer))
    await client.json(Task, `/agent/task/${task.id}/resume`, { body: corrections });
  return { saved: await refreshed(client, { ...saved, options: { ...saved.options, ...corrections } }), after };
}

/** Sets a loop to work in its own task where it can, and else in a new one. Null for one that was completed elsewhere. */
export async function goOn(client: ApiClient, onFile: SavedLoop, wanted: Wanted): Promise<Launched | null> {
  for (const id of onFile.formerTasks) await pauseTask(client, id);
  const task = await knownTask(client, onFile.task.id);
  if (task?.status === "complete") return { saved: onFile, after: await latestEventId(client, task.id) };
  if (!task && onFile.task.status === "complete") return null;
  const { repo, chosen, settings } = wanted;
  const { teamFingerprint } = chosen;
  if (task && canCarryOn(task, onFile, wanted)) return carryOn(client, task, { ...onFile, teamFingerprint }, wanted);

  if (task) await cancelTask(client, task.id);
  const latest = task ? await refreshed(client, onFile) : onFile;
  const options = { ...latest.options, ...changedSettings(settings, {}) };
  const progress = { ...latest, agents: { ...wanted.progress?.agents, ...latest.agents } };
  const seated = progressOf(openBoard(chosen.team.agents, { progress }));
  const saved = await startFrom(client, detached({ ...latest, ...chosen, ...seated, options }), repo);
  // The same state has been gone on from before, so this is the task that was started then.
  return saved.task.status === "cancelled" ? goOn(client, saved, wanted) : { saved, after: 0 };
}
