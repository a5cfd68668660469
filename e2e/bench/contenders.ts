import { fork } from "node:child_process";
import { once } from "node:events";
import { KEY } from "../support/agents.ts";
import { startProduct } from "../support/product.ts";

export const TASK = "Do as scripted.";

export interface Contender {
  /** Works on the repository until the model submits. */
  work(repo: string): Promise<void>;
  stop(): Promise<void>;
}

/** One that stays up between tasks. */
interface Resident extends Contender {
  pid: number;
}

export async function startBareLoop(modelUrl: string): Promise<Resident> {
  const child = fork(new URL("bare-loop.ts", import.meta.url), [modelUrl, KEY], { env: { PATH: process.env.PATH } });
  await once(child, "message");
  return {
    pid: Number(child.pid),
    async work(repo) {
      child.send({ repo });
      await once(child, "message");
    },
    stop: async () => void child.kill(),
  };
}

/** The built server, in the sandbox that it would choose for a user. */
export async function startProofloop(modelUrl: string): Promise<Resident & { sandbox: string }> {
  const { DOCKER_HOST, PROOFLOOP_SANDBOX = "auto", PROOFLOOP_SANDBOX_IMAGE } = process.env;
  const product = await startProduct({
    PROOFLOOP_ANTHROPIC_URL: modelUrl,
    PROOFLOOP_ANTHROPIC_KEY: KEY,
    PROOFLOOP_SANDBOX,
    PROOFLOOP_SANDBOX_IMAGE,
    DOCKER_HOST,
  });
  // As a person's browser does before the first task.
  await (await fetch(product.url)).text();
  const overview = await (await product.request("/trpc/overview")).text();
  return {
    pid: product.pid(),
    sandbox: /"sandbox":\{"kind":"(\w+)"/.exec(overview)?.[1] ?? "missing",
    async work(repo) {
      const id = await product.start({ task: TASK, repo, workflow: "quick", checks: ["true"] });
      const last = (await product.events(id)).at(-1);
      if (last?.type !== "complete") throw new Error(`The task did not complete: ${JSON.stringify(last?.data)}`);
    },
    stop: product.stop,
  };
}
