import { createHash } from "node:crypto";
import type { Project } from "../ports/workspace.ts";
import { type ProofContext, performRun, Run } from "./run.ts";

/** Raise it when a reader names tests differently, or stored names would look like lost tests. */
const FORMAT = 1;

const running = new Map<string, Promise<unknown>>();

function keyOf({ base, settings, files }: Project): string {
  // The number of files stands for the operator's deny list, which the settings don't hold.
  const identity = [FORMAT, base.origin, base.commit, files.size, { ...settings, source: null }];
  return `baseline:${createHash("sha256").update(JSON.stringify(identity)).digest("hex")}`;
}

/** A failed setup, a timeout, an interruption or a missing program may be the machine's fault, and pass later. */
function isRepeatable({ failedSetup, checks }: Run): boolean {
  return !failedSetup && checks.every(({ result }) => result.exitCode !== null && result.exitCode < 126);
}

async function loadOrRun(context: ProofContext, key: string): Promise<Run> {
  const stored = Run.safeParse(JSON.parse((await context.cache.get(key)) ?? "null"));
  if (stored.success) return stored.data;
  const run = await performRun(context, "A", new Map());
  if (isRepeatable(run)) await context.cache.set(key, JSON.stringify(run));
  return run;
}

async function settled(other: Promise<unknown>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  let stop = (): void => {};
  await new Promise<void>((resolve) => {
    stop = () => resolve();
    signal.addEventListener("abort", stop);
    other.then(stop, stop);
  });
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
}

/** Run A. A caller that finds it under way waits for it, and then finds it in the cache. */
export async function baseline(context: ProofContext): Promise<Run> {
  const key = keyOf(context.project);
  const other = running.get(key);
  if (other) await settled(other, context.signal);
  const run = loadOrRun(context, key);
  running.set(key, run);
  try {
    return await run;
  } finally {
    if (running.get(key) === run) running.delete(key);
  }
}
