import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type Docker from "dockerode";
import { z } from "zod";
import { messageOf } from "../../protocol/index.ts";
import type { Obstacle } from "./kind.ts";

const ANSWER_MS = 5000;
const PULL_IDLE_MS = 120_000;

const START_FIX =
  "Install and start Docker. If it runs already, set DOCKER_HOST to the address that `docker context ls` marks, and restart.";
const ACCESS_FIX = "Let this user use it with `sudo usermod -aG docker $USER`, then log in again and restart.";

const Info = z.object({
  NCPU: z.number(),
  CpuCfsQuota: z.boolean().optional(),
  SecurityOptions: z.array(z.string()).nullish(),
});
/** The `error` beside it is deprecated, and due to go. */
const PullProgress = z.object({ errorDetail: z.object({ message: z.string() }).optional() });

export interface Daemon {
  docker: Docker;
  /** Zero when the daemon can't limit CPU time. */
  cpus: number;
  rootless: boolean;
}

function addressOf(env: NodeJS.ProcessEnv): string {
  const desktop = join(env.HOME ?? "/", ".docker/run/docker.sock");
  return env.DOCKER_HOST || `unix://${existsSync(desktop) ? desktop : "/var/run/docker.sock"}`;
}

function connectionTo(address: string): Docker.DockerOptions {
  if (!address.startsWith("unix://")) {
    const { hostname, port } = new URL(address.includes("://") ? address : `tcp://${address}`);
    return { host: hostname, port };
  }
  const socketPath = address.slice("unix://".length);
  if (!existsSync(socketPath)) throw new Error("there is no such socket");
  return { socketPath, host: undefined, protocol: "http" };
}

export async function reachDaemon(env: NodeJS.ProcessEnv): Promise<Daemon | Obstacle> {
  const address = addressOf(env);
  try {
    const connection = connectionTo(address);
    // It is large, and a machine without Docker never needs it.
    const { default: Client } = await import("dockerode");
    const info = Info.parse(await new Client({ ...connection, timeout: ANSWER_MS }).info());
    return {
      docker: new Client(connection),
      cpus: info.CpuCfsQuota ? info.NCPU : 0,
      rootless: info.SecurityOptions?.includes("name=rootless") ?? false,
    };
  } catch (error) {
    const fix = (error as NodeJS.ErrnoException).code === "EACCES" ? ACCESS_FIX : START_FIX;
    return { cause: `Docker does not answer at ${address}: ${messageOf(error)}.`, fix };
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return statuses.includes((error as { statusCode: number }).statusCode);
}

async function pull(docker: Docker, image: string, signal: AbortSignal): Promise<void> {
  const idle = new AbortController();
  const timer = setTimeout(() => idle.abort(new Error("the download stalled")), PULL_IDLE_MS);
  const abortSignal = AbortSignal.any([signal, idle.signal]);
  try {
    const progress = await docker.pull(image, { abortSignal });
    // A pull can fail inside a response that began as a success.
    for await (const row of createInterface({ input: progress })) {
      timer.refresh();
      const { errorDetail } = PullProgress.parse(JSON.parse(row));
      if (errorDetail) throw new Error(errorDetail.message);
    }
  } catch (error) {
    throw abortSignal.aborted ? abortSignal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}

/** Pulls the image unless the daemon has it. */
export async function ensureImage(docker: Docker, image: string, signal: AbortSignal): Promise<void> {
  // The name becomes part of a request's path.
  if (!/^\w[\w.:@/-]*$/.test(image) || image.includes("..")) throw new Error("that is not the name of an image");
  try {
    await docker.getImage(image).inspect();
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    await pull(docker, image, signal);
  }
}
