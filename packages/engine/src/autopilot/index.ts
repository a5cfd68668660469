import { LRUCache } from "lru-cache";
import type { ProjectState } from "../core/autopilot/state.ts";
import type { RunState } from "../core/state.ts";
import type { Parts } from "../runtime/parts.ts";
import { createProjectLog, type ProjectLog } from "./log.ts";

const REMEMBERED_RUNS = 200;
const REMEMBERED_TICKS = 3;
const LEAST_REMEMBERED_MS = 60_000;

/** What the heartbeat and the commands on projects share. */
export interface Autopilot {
  log: ProjectLog;
  tickMs: number;
  /** A job's run, of which only what is new is folded. Null when there is none, or none any more. */
  runOf(project: ProjectState, taskId: string): Promise<RunState | null>;
  runsOf(project: ProjectState): Promise<Map<string, RunState>>;
}

export function createAutopilot({ store, keychain, log }: Parts, tickMs: number): Autopilot {
  const ttl = Math.max(tickMs * REMEMBERED_TICKS, LEAST_REMEMBERED_MS);
  const folded = new LRUCache<string, RunState>({ max: REMEMBERED_RUNS, ttl, ttlAutopurge: true });

  const runOf: Autopilot["runOf"] = async ({ owner }, id) => {
    if (!(await store.runs.find(owner.id, { id }))) return null;
    const run = await log.load(id, folded.get(id));
    folded.set(id, run);
    return run;
  };

  return {
    log: createProjectLog(store.projects, keychain),
    tickMs,
    runOf,
    async runsOf(project) {
      const runs = await Promise.all([...project.jobs.keys()].map((taskId) => runOf(project, taskId)));
      return new Map(runs.flatMap((run) => (run ? [[run.id, run]] : [])));
    },
  };
}
