import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type PublicEvent } from "@proofloop/engine/protocol";
import { takeTurns } from "@proofloop/engine/turns";
import type { ApiClient } from "../api-client.ts";
import type { SavedLoop } from "./saved.ts";
import type { StateFile } from "./state-file.ts";
import { refreshed } from "./task.ts";

const LEAST_PAUSE_MS = 50;
/** A snapshot holds the whole change, so a large one is taken less often. */
const PAUSE_PER_MS_SPENT = 4;
const MOST_PAUSE_MS = 10_000;

export interface Keeper {
  /** As it was last taken. */
  readonly saved: SavedLoop;
  /** Has the file catch up soon. */
  see(event: PublicEvent): void;
  /** Has it catch up now. */
  save(): Promise<SavedLoop>;
  /** Resolves once nothing more will be written. */
  stop(): Promise<void>;
}

interface Parts {
  client: ApiClient;
  file: StateFile;
  note(text: string): void;
}

/** Keeps the state file level with a task. */
export function createKeeper(first: SavedLoop, { client, file, note }: Parts): Keeper {
  let saved = first;
  const inTurn = takeTurns();
  let [isBehind, isCatchingUp, isStopped, lastFault] = [false, false, false, ""];

  function save(): Promise<SavedLoop> {
    // In turn, or an older snapshot could land on a newer one.
    return inTurn(async () => {
      if (isStopped) return saved;
      saved = await refreshed(client, saved);
      await file.write(saved);
      return saved;
    });
  }

  function report(error: unknown): void {
    if (!isStopped && messageOf(error) !== lastFault) note(`The loop goes on, but is not saved. ${messageOf(error)}`);
    lastFault = messageOf(error);
  }

  async function catchUp(): Promise<void> {
    for (isCatchingUp = true; isBehind && !isStopped; ) {
      isBehind = false;
      const start = Date.now();
      await save().catch(report);
      const pause = Math.min(MOST_PAUSE_MS, (Date.now() - start) * PAUSE_PER_MS_SPENT);
      await sleep(Math.max(LEAST_PAUSE_MS, pause), null, { ref: false });
    }
    isCatchingUp = false;
  }

  return {
    get saved() {
      return saved;
    },
    see({ type }) {
      isBehind ||= type !== "terminal";
      if (!isCatchingUp) void catchUp();
    },
    save,
    async stop() {
      isStopped = true;
      await inTurn(async () => {});
    },
  };
}
