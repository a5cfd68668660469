import { useMemo, useSyncExternalStore } from "react";
import type { z } from "zod";
import { parseStored, recall, remember } from "./storage.ts";

const listeners = new Set<() => void>();
/** What a browser refused to store, which then lasts only as long as the page. */
const unstored = new Map<string, string>();

function subscribe(notify: () => void): () => void {
  listeners.add(notify);
  addEventListener("storage", notify);
  return () => {
    listeners.delete(notify);
    removeEventListener("storage", notify);
  };
}

function read(key: string): string {
  return unstored.get(key) ?? recall(key);
}

function write(key: string, text: string): void {
  if (remember(key, text)) unstored.delete(key);
  else unstored.set(key, text);
  for (const notify of listeners) notify();
}

type Change<Value> = (change: (now: Value) => Value) => void;

/** Text that survives a reload, and is the same in every tab and every component. Never for a key. */
export function useDraftText(key: string): [string, Change<string>] {
  return [useSyncExternalStore(subscribe, () => read(key)), (change) => write(key, change(read(key)))];
}

/** The same for a value, which is null while there is none. */
export function useDraft<Value>(key: string, schema: z.ZodType<Value>): [Value | null, Change<Value | null>] {
  const [text, changeText] = useDraftText(key);
  return [
    useMemo(() => parseStored(text, schema), [text, schema]),
    (change) =>
      changeText((now) => {
        const next = change(parseStored(now, schema));
        return next === null ? "" : JSON.stringify(next);
      }),
  ];
}
