import { type LoopChange, Problem, type PublicEvent, Task } from "@proofloop/engine/protocol";
import { reachEngine } from "../engine/reach.ts";
import { followToRest, taskEvents } from "../follow/events.ts";
import type { LoopFolder } from "../loop/folder.ts";
import { holdLoop } from "../loop/hold.ts";
import type { SavedLoop } from "../loop/saved.ts";
import { pauseTask } from "../loop/task.ts";
import type { Wishes } from "../loop/wishes.ts";
import type { Mirror } from "./mirror.ts";

const PATIENCE_MS = 10 * 60_000;

/** A loop that an engine is running for this process. */
export interface LiveLoop {
  atRest: Promise<Task>;
  /** Resolves once the mirror shows it. */
  change(change: LoopChange): Promise<void>;
  save(): Promise<SavedLoop>;
  pause(): Promise<void>;
  /** Pauses it if need be, saves it, and lets go of the engine and the folder. */
  close(): Promise<SavedLoop>;
}

interface Watchers {
  mirror: Mirror;
  note(text: string): void;
}

/** Resolves once the task has its team, so that it takes changes. */
export async function goLive(folder: LoopFolder, wishes: Wishes, { mirror, note }: Watchers): Promise<LiveLoop> {
  const held = await holdLoop(folder, wishes, note);
  let letGo = held.release;
  try {
    const engine = await reachEngine({ otherwise: "work", patienceMs: PATIENCE_MS, onWarning: note });
    letGo = () => engine.close().finally(held.release);
    const { client } = engine;
    const running = await held.launch(client);
    if (!running) throw new Problem("conflict", `The loop ${held.saved.task.name} is signed off already.`);
    const { id, keeper } = running;
    let last = running.after;
    let onTeam = (): void => {};
    const hasTeam = new Promise<void>((resolve) => {
      onTeam = resolve;
    });

    function hear(event: PublicEvent): void {
      if (event.id <= last) return;
      last = event.id;
      keeper.see(event);
      if (event.type === "notice") note(event.data.message);
      if (event.type !== "agent_changed") return;
      onTeam();
      mirror.hear(event.data);
    }

    mirror.become(keeper.saved);
    const atRest = followToRest(client, id, { after: last, onEvent: hear }).then(({ task }) => task);
    if (last === 0) await Promise.race([hasTeam, atRest.catch(() => {})]);
    return {
      atRest,
      pause: () => pauseTask(client, id),
      save: keeper.save,
      async change(change) {
        await client.json(Task, `/agent/task/${id}/loop`, { body: change });
        for await (const event of taskEvents(client, id, { after: last, until: "now" })) hear(event);
      },
      close: () => running.bringToRest().finally(letGo),
    };
  } catch (error) {
    await letGo();
    throw error;
  }
}
