import {
  AgentInterface,
  AgentStatus,
  Problem,
  Task,
  type TranscriptEntry,
  TranscriptPage,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { type ApiClient, nullFor } from "../api-client.ts";
import type { AgentRecord } from "./agent-report.ts";

const PAGE_TASKS = 200;
const NAMED_TASKS = 10;

const TaskPage = z.object({ tasks: z.array(Task), nextCursor: z.string().nullable() });

function taskPage(client: ApiClient, query: Record<string, string>): Promise<z.infer<typeof TaskPage>> {
  return client.json(TaskPage, `/agent/tasks?${new URLSearchParams(query)}`);
}

export async function newestTasks(client: ApiClient, most: number): Promise<{ tasks: Task[]; hasMore: boolean }> {
  const tasks: Task[] = [];
  let cursor: string | null = null;
  do {
    const limit = String(Math.min(PAGE_TASKS, most - tasks.length));
    const page = await taskPage(client, { limit, ...(cursor && { cursor }) });
    tasks.push(...page.tasks);
    cursor = page.nextCursor;
  } while (cursor && tasks.length < most);
  return { tasks, hasMore: cursor !== null };
}

/** The newest few that are under way, or would be if an engine worked. */
export async function unfinishedTasks(client: ApiClient): Promise<Task[]> {
  return (await taskPage(client, { status: "working", limit: String(NAMED_TASKS) })).tasks;
}

export function readPatch(client: ApiClient, { id }: Task): Promise<Buffer> {
  return client.bytes(`/agent/task/${id}/patch`);
}

export function readTask(client: ApiClient, id: string): Promise<Task> {
  return client.json(Task, `/agent/status/${id}`);
}

/** The search also finds longer names, and titles that quote this one. */
async function taskNamed(client: ApiClient, name: string): Promise<Task | null> {
  let cursor: string | null = null;
  do {
    const page = await taskPage(client, { q: name, ...(cursor && { cursor }) });
    const task = page.tasks.find((each) => each.name === name);
    if (task) return task;
    cursor = page.nextCursor;
  } while (cursor);
  return null;
}

/** Null for a task of another data folder, or one that has been deleted. */
export async function knownTask(client: ApiClient, id: string): Promise<Task | null> {
  return z.guid().safeParse(id).success ? readTask(client, id).catch(nullFor("not_found")) : null;
}

export async function findTask(client: ApiClient, nameOrId: string): Promise<Task> {
  const name = nameOrId.toLowerCase();
  const isName = !z.guid().safeParse(name).success && /^[\w-]{1,100}$/.test(name);
  const task = await (isName ? taskNamed(client, name) : knownTask(client, name));
  if (task) return task;
  throw new Problem("not_found", `You have no task "${nameOrId}". \`proofloop runs list\` names yours.`);
}

async function readTranscript(client: ApiClient, path: string): Promise<TranscriptEntry[]> {
  const entries: TranscriptEntry[] = [];
  let cursor: string | null = null;
  do {
    const page: TranscriptPage = await client.json(TranscriptPage, `${path}${cursor ? `?cursor=${cursor}` : ""}`);
    entries.push(...page.entries);
    cursor = page.nextCursor;
  } while (cursor);
  return entries;
}

export async function readAgent(client: ApiClient, { id }: Task, agent: string): Promise<AgentRecord> {
  const path = `/agent/task/${id}/agents/${encodeURIComponent(agent)}`;
  const [status, offered, transcript, patch] = await Promise.all([
    client.json(AgentStatus, `${path}/status`),
    client.json(AgentInterface, `${path}/interface`),
    readTranscript(client, `${path}/transcript`),
    client.bytes(`${path}/patch`),
  ]);
  return { ...status, interface: offered, transcript, patch: patch.toString() };
}
