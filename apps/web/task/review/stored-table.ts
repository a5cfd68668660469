import { useSyncExternalStore } from "react";
import { z } from "zod";
import { parseStored, recall, remember } from "../../client/storage.ts";

/** A browser gives a site a few megabytes, so the marks of tasks before these are let go. */
const REMEMBERED_TASKS = 50;

/** Rows that belong to one task, kept in this browser and shared by its tabs. */
interface Table<Row> {
  read(taskId: string): ReadonlyMap<string, Row>;
  change(taskId: string, edit: (rows: Map<string, Row>) => void): void;
}

const loaded = new Map<string, ReadonlyMap<string, unknown>>();
const watchers = new Set<() => void>();
const expiring: string[] = [];

const keyOf = (name: string, taskId: string): string => `review:${name}:${taskId}`;

function notify(): void {
  for (const watcher of watchers) watcher();
}

function hearOtherTab({ key }: StorageEvent): void {
  if (key === null) loaded.clear();
  else loaded.delete(key);
  notify();
}

function watch(watcher: () => void): () => void {
  // It stays for the page's life, or rows that are loaded would go stale while nothing shows them.
  addEventListener("storage", hearOtherTab);
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

function load<Item>(key: string, item: z.ZodType<Item>): Item[] {
  return parseStored(recall(key), z.array(item)) ?? [];
}

function makeRoomFor(taskId: string): void {
  const tasks = [...new Set([taskId, ...load("review:tasks", z.string())])];
  for (const old of tasks.splice(REMEMBERED_TASKS)) for (const name of expiring) remember(keyOf(name, old), "");
  remember("review:tasks", JSON.stringify(tasks));
}

export function table<Row>(name: string, row: z.ZodType<Row>, { expires = true } = {}): Table<Row> {
  if (expires) expiring.push(name);
  const read = (taskId: string): ReadonlyMap<string, Row> => {
    const key = keyOf(name, taskId);
    if (!loaded.has(key)) loaded.set(key, new Map(load(key, z.tuple([z.string(), row])) as [string, Row][]));
    return loaded.get(key) as ReadonlyMap<string, Row>;
  };
  return {
    read,
    change(taskId, edit) {
      const rows = new Map(read(taskId));
      edit(rows);
      loaded.set(keyOf(name, taskId), rows);
      makeRoomFor(taskId);
      remember(keyOf(name, taskId), rows.size === 0 ? "" : JSON.stringify([...rows]));
      notify();
    },
  };
}

export function useTable<Row>({ read }: Table<Row>, taskId: string): ReadonlyMap<string, Row> {
  return useSyncExternalStore(watch, () => read(taskId));
}
