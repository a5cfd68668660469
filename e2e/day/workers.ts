import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { NODE_FLAGS, type Variables } from "../support/product.ts";

export interface ClockedWorker {
  /** Sets its clock, and resolves once it has run the ticks that are then due, or has died. */
  beat(ahead: number): Promise<unknown>;
  /** Its heap in MB, after a collection. */
  weigh(): Promise<number>;
  output(): string;
  kill(): Promise<unknown>;
}

export async function startClockedWorker(variables: Variables, ahead: number): Promise<ClockedWorker> {
  const child = fork(join(import.meta.dirname, "worker.ts"), [String(ahead)], {
    execArgv: ["--import", "tsx", "--expose-gc", ...NODE_FLAGS],
    env: variables,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let output = "";
  child.stderr?.on("data", (piece) => {
    output += piece;
  });
  let answer = (_heap: number): void => {};
  child.on("message", (heap) => answer(Number(heap)));
  const gone = once(child, "exit").then(() => answer(Number.NaN));
  const ask = (message?: number | "weigh"): Promise<number> =>
    new Promise((resolve) => {
      answer = resolve;
      if (message !== undefined) child.send(message, (error) => error && resolve(Number.NaN));
    });
  const kill = (): Promise<void> => {
    child.kill("SIGKILL");
    return gone;
  };
  onTestFinished(kill);
  if (Number.isNaN(await ask())) throw new Error(`The worker ended:\n${output}`);
  return { beat: ask, weigh: async () => (await ask("weigh")) / 1e6, output: () => output, kill };
}
