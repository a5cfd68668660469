import { join } from "node:path";
import type { RunState } from "../core/state.ts";
import type { Parts } from "../runtime/parts.ts";
import { growingFiles } from "../support/growing-files.ts";
import { type Routine, startRoutine } from "../support/routine.ts";
import { logReader } from "./log-lines.ts";

const PAUSE_MS = 5000;

export function buildFolder(home: string, { name }: RunState): string {
  return join(home, "skill-builds", name);
}

/** Keeps a build's logs in the data folder up to date, for as long as this worker has the run. */
export function keepLogFiles({ store, home, logger }: Parts, state: RunState): Routine {
  const start = (): (() => Promise<void>) => {
    const [read, write] = [logReader(store.runs, state.id), growingFiles(buildFolder(home, state))];
    return () => read().then(write);
  };
  let catchUp = start();
  function onFault(error: unknown): void {
    logger.fault(error, `The logs of ${state.name}`);
    catchUp = start();
  }
  const routine = startRoutine(() => catchUp(), { pauseMs: PAUSE_MS, onFault });
  return { poke: routine.poke, stop: () => routine.stop().then(() => catchUp().catch(onFault)) };
}
