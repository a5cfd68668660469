import { setTimeout as sleep } from "node:timers/promises";
import { isAtRest, SwarmReport, type Task } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import type { ReachedEngine } from "../engine/reach.ts";
import { type Session, withEngine } from "../engine/session.ts";
import { exitCodeOf } from "../follow/events.ts";
import { createTaskProgress } from "../follow/progress.ts";
import { parseOptions } from "../options.ts";
import { describeAgent } from "../runs/agent-report.ts";
import { findTask, newestTasks, readAgent, readPatch, readTask } from "../runs/read.ts";
import { openScreen } from "../runs/screen.ts";
import { describeSwarm } from "../runs/swarm-report.ts";
import { describeTask, describeTasks } from "../runs/task-report.ts";
import { print, printable, printableJson } from "../terminal.ts";

const MOST_LISTED = 10_000;
const POLL_MS = 1000;
/** Long enough for a server to restart. */
const WATCH_PATIENCE_MS = 60_000;

const ListOptions = z.object({
  limit: z.coerce
    .number({ error: `must be a whole number from 1 to ${MOST_LISTED}` })
    .int()
    .min(1)
    .max(MOST_LISTED),
  json: z.boolean().optional(),
});
const ShowOptions = z.object({
  agent: z.string().min(1).optional(),
  patch: z.boolean().optional(),
  watch: z.boolean().optional(),
  json: z.boolean().optional(),
});

interface View {
  value: object;
  lines: string[];
}

/** Their status says that they are under way, and with no engine at work that misleads. */
function tellOfPaused({ role }: ReachedEngine, tasks: Task[]): void {
  if (role !== "reader" || tasks.every(({ status }) => isAtRest(status))) return;
  console.error("No engine is at work, so unfinished tasks are paused. `proofloop resume NAME` goes on.");
}

/** `proofloop runs list`. Gives the exit code. */
export function listCommand(given: unknown): Promise<number> {
  const { limit, json } = parseOptions(ListOptions, given);
  const progress = createTaskProgress(process.stderr);
  return withEngine({ otherwise: "read", patienceMs: 0, progress }, async ({ engine }) => {
    const { tasks, hasMore } = await newestTasks(engine.client, limit);
    if (json) await print(printableJson(tasks));
    else
      await print(
        tasks.length > 0 ? describeTasks(tasks).join("\n") : "You have no tasks. `proofloop run` starts one.",
      );
    if (hasMore) console.error(`These are the newest ${limit}. Raise --limit for older ones.`);
    tellOfPaused(engine, tasks);
    return 0;
  });
}

async function taskView({ client, role }: ReachedEngine, task: Task): Promise<View> {
  const lines = describeTask(task, role === "reader" ? undefined : client.url);
  if (!task.swarm) return { value: task, lines };
  const report = await client.json(SwarmReport, `/agent/task/${task.id}/agents`);
  return { value: { ...task, ...report }, lines: [...lines, ...describeSwarm(task.swarm, report, task.cost)] };
}

async function agentView(client: ApiClient, task: Task, agent: string): Promise<View> {
  const record = await readAgent(client, task, agent);
  return { value: record, lines: describeAgent(record) };
}

/** Gives the task once it has ended, waits for a person, or has no engine to work on it. */
async function watchTask({ engine, signal }: Session, start: Task, draws: boolean): Promise<Task> {
  const isStill = ({ status }: Task): boolean => isAtRest(status) || engine.role === "reader";
  if (isStill(start)) return start;
  const screen = draws ? openScreen(process.stdout) : null;
  try {
    for (let task = start; ; task = await readTask(engine.client, task.id)) {
      if (isStill(task)) return task;
      screen?.draw((await taskView(engine, task)).lines);
      await sleep(POLL_MS, null, { signal });
    }
  } finally {
    screen?.close();
  }
}

/** `proofloop runs show`. Gives the exit code. */
export function showCommand(name: string, given: unknown): Promise<number> {
  const { agent, watch, patch, json } = parseOptions(ShowOptions, given);
  const progress = createTaskProgress(process.stderr);
  return withEngine({ otherwise: "read", patienceMs: watch ? WATCH_PATIENCE_MS : 0, progress }, async (session) => {
    const { engine } = session;
    const found = await findTask(engine.client, name);
    if (patch) {
      const bytes = await readPatch(engine.client, found);
      await print(process.stdout.isTTY ? printable(String(bytes)) : bytes);
      return 0;
    }
    const task = watch ? await watchTask(session, found, !json) : found;
    const { value, lines } = await (agent ? agentView(engine.client, task, agent) : taskView(engine, task));
    await print(json ? printableJson(value) : lines.join("\n"));
    tellOfPaused(engine, [task]);
    return exitCodeOf(task);
  });
}
