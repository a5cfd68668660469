import { spawn } from "node:child_process";
import { once } from "node:events";
import type { RunnerProcess } from "./kind.ts";

export const MAX_COMPLAINT_CHARACTERS = 2000;
const LEAVING_MS = 1000;

/** Starts a runner as a child of the worker. `sweep` removes what outlives it. */
export async function spawnRunner(
  [program, ...args]: [string, ...string[]],
  env: Record<string, string>,
  sweep: () => Promise<void>,
): Promise<RunnerProcess> {
  // In a session of its own, so that it can still tidy up after a signal to the worker's whole group.
  const child = spawn(program, args, { cwd: "/", env, detached: true });
  await once(child, "spawn");
  const exited = once(child, "exit");
  let complaint = "";
  child.stderr.on("data", (piece) => {
    complaint = (complaint + piece).slice(0, MAX_COMPLAINT_CHARACTERS);
  });
  return {
    input: child.stdin,
    output: child.stdout,
    complaint: () => complaint.trim(),
    async stop() {
      child.stdin.destroy();
      const timer = setTimeout(() => child.kill("SIGKILL"), LEAVING_MS);
      await exited;
      clearTimeout(timer);
      await sweep();
    },
  };
}
