import { Problem } from "@proofloop/engine/protocol";
import type { ApiClient } from "../api-client.ts";
import { type LoopFolder, lockLoop } from "./folder.ts";
import { goOn, type Launched } from "./go-on.ts";
import { createKeeper, type Keeper } from "./keeper.ts";
import type { SavedLoop } from "./saved.ts";
import { keepOutOfGit, openStateFile, STATE_FILE } from "./state-file.ts";
import { pauseTask, startFrom } from "./task.ts";
import { chooseTeam, newLoop, type Wishes } from "./wishes.ts";

interface RunningLoop {
  /** Its task's. */
  id: string;
  /** The events up to this one are from before. */
  after: number;
  keeper: Keeper;
  /** Pauses it if it is at work, and saves it. */
  bringToRest(): Promise<SavedLoop>;
}

/** A repository's loop, which no other process can run meanwhile. */
export interface HeldLoop {
  /** Where it stands before `launch`. */
  saved: SavedLoop;
  /** Null for a loop that was completed with another data folder. */
  launch(client: ApiClient): Promise<RunningLoop | null>;
  release(): Promise<void>;
}

function isUnfinished(saved: SavedLoop | null): saved is SavedLoop {
  return saved !== null && saved.task.status !== "complete";
}

function follows({ task, formerTasks, handOffs }: SavedLoop, other: SavedLoop): boolean {
  return [task.id, ...formerTasks].includes(other.task.id) && handOffs >= other.handOffs;
}

/** To repeat the command that began a loop is to go on with it. */
function toGoOnFrom(folder: LoopFolder, { goal, from }: Wishes, found: SavedLoop | null): SavedLoop | null {
  if (goal !== undefined) return isUnfinished(found) && found.goal.trim() === goal.trim() ? found : null;
  const saved = from ?? found;
  if (saved) return saved;
  throw new Problem(
    "invalid_input",
    `There is no loop to go on with, since there is no ${folder.pathOf(STATE_FILE)}. Start one with \`proofloop loop "GOAL"\`.`,
  );
}

async function readLoop(folder: LoopFolder, wishes: Wishes, note: (text: string) => void): Promise<HeldLoop> {
  const file = await openStateFile(folder, note);
  const { found } = file;
  const earlier = toGoOnFrom(folder, wishes, found);
  const chosen = await chooseTeam(folder, wishes, earlier);
  const saved = earlier ?? newLoop(chosen, wishes);
  let keeper: Keeper | undefined;

  async function setToWork(client: ApiClient): Promise<Launched | null> {
    const { repo } = folder;
    // The engine reads the working tree while the state is first written.
    if (wishes.settings.uncommitted) await keepOutOfGit(folder);
    if (!earlier) return { saved: await startFrom(client, saved, repo), after: 0 };
    // Uncommitted work is taken in once, at the start.
    const launched = await goOn(client, earlier, {
      repo,
      chosen,
      progress: wishes.progress,
      settings: { ...wishes.settings, uncommitted: undefined },
    });
    if (!launched || launched.saved.task.status === "complete") return launched;
    const team = chosen.teamFingerprint === earlier.teamFingerprint ? "" : ", with the team as its file has it now";
    note(`Going on from hand-off ${launched.saved.handOffs}${team}.`);
    return launched;
  }

  return {
    saved,
    async launch(client) {
      // The file is touched only once the engine has taken the request.
      const launched = await setToWork(client);
      if (!launched) return null;
      const { task } = launched.saved;
      if (isUnfinished(found) && found !== earlier && !follows(launched.saved, found)) {
        await pauseTask(client, found.task.id);
        const path = await file.setAside();
        note(`The unfinished loop ${found.task.name} is set aside. To go back to it: proofloop loop --from ${path}`);
      }
      await file.write(launched.saved).catch(async (error: unknown) => {
        await pauseTask(client, task.id);
        throw error;
      });
      keeper = createKeeper(launched.saved, { client, file, note });
      const { save } = keeper;
      return { id: task.id, after: launched.after, keeper, bringToRest: () => pauseTask(client, task.id).then(save) };
    },
    release: async () => keeper?.stop(),
  };
}

/** Finds all that is wrong with the files, which takes no engine. */
export async function holdLoop(folder: LoopFolder, wishes: Wishes, note: (text: string) => void): Promise<HeldLoop> {
  const unlock = await lockLoop(folder);
  try {
    const loop = await readLoop(folder, wishes, note);
    return { ...loop, release: () => loop.release().finally(unlock) };
  } catch (error) {
    await unlock();
    throw error;
  }
}
