import { setTimeout as sleep } from "node:timers/promises";
import { isAtRest, parseInput, SwarmReport, type Task, waitsForPerson } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { reachEngine } from "../engine/reach.ts";
import { describeAgent } from "../runs/agent-report.ts";
import { findTask, newestTasks, readAgent, readTask } from "../runs/read.ts";
import { openScreen } from "../runs/screen.ts";
import { describeSwarm } from "../runs/swarm-report.ts";
import { describeTask, describeTasks } from "../runs/task-report.ts";
import { print, printableJson } from "../terminal.ts";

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
  watch: z.boolean().optional(),
  json: z.boolean().optional(),
});

interface View {
  value: object;
  lines: string[];
}

/** `proofloop runs list`. */
export async function listCommand(given: unknown): Promise<void> {
  const { limit, json } = parseInput(ListOptions, given, "An option");
  const { client } = await reachEngine({ otherwise: "fail", patienceMs: 0 });
  const { tasks, hasMore } = await newestTasks(client, limit);
  if (json) await print(printableJson(tasks));
  else await print(tasks.length > 0 ? describeTasks(tasks).join("\n") : `You have no tasks at ${client.url}.`);
  if (hasMore) console.error(`These are the newest ${limit}. Raise --limit for older ones.`);
}

async function taskView(client: ApiClient, task: Task): Promise<View> {
  const lines = describeTask(task, client.url);
  if (!task.swarm) return { value: task, lines };
  const report = await client.json(SwarmReport, `/agent/task/${task.id}/agents`);
  return { value: { ...task, ...report }, lines: [...lines, ...describeSwarm(task.swarm, report, task.cost)] };
}

async function agentView(client: ApiClient, task: Task, agent: string): Promise<View> {
  const record = await readAgent(client, task, agent);
  return { value: record, lines: describeAgent(record) };
}

/** Gives the task once it has ended or waits for a person. */
async function watchTask(client: ApiClient, start: Task, draws: boolean): Promise<Task> {
  if (isAtRest(start.status)) return start;
  const screen = draws ? openScreen(process.stdout) : null;
  try {
    for (let task = start; ; task = await readTask(client, task.id)) {
      if (isAtRest(task.status)) return task;
      screen?.draw((await taskView(client, task)).lines);
      await sleep(POLL_MS);
    }
  } finally {
    screen?.close();
  }
}

function exitCodeOf({ status }: Task): number {
  if (status === "error" || status === "cancelled") return 1;
  return waitsForPerson(status) ? 3 : 0;
}

/** `proofloop runs show`. Gives the exit code. */
export async function showCommand(name: string, given: unknown): Promise<number> {
  const { agent, watch, json } = parseInput(ShowOptions, given, "An option");
  const { client } = await reachEngine({ otherwise: "fail", patienceMs: watch ? WATCH_PATIENCE_MS : 0 });
  const found = await findTask(client, name);
  const task = watch ? await watchTask(client, found, !json) : found;
  const { value, lines } = await (agent ? agentView(client, task, agent) : taskView(client, task));
  await print(json ? printableJson(value) : lines.join("\n"));
  return exitCodeOf(task);
}
