import { useMemo, useSyncExternalStore } from "react";
import type { z } from "zod";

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
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

function write(key: string, text: string): void {
  unstored.set(key, text);
  try {
    if (text === "") localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {}
  for (const notify of listeners) notify();
}

type Change<Value> = (change: (now: Value) => Value) => void;

/** Text that survives a reload, and is the same in every tab and every component. Never for a key. */
export function useDraftText(key: string): [string, Change<string>] {
  return [useSyncExternalStore(subscribe, () => read(key)), (change) => write(key, change(read(key)))];
}

function parse<Value>(text: string, schema: z.ZodType<Value>): Value | null {
  try {
    return text === "" ? null : schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** The same for a value. It is null when there is none, or one that another release stored in another shape. */
export function useDraft<Value>(key: string, schema: z.ZodType<Value>): [Value | null, Change<Value | null>] {
  const [text, changeText] = useDraftText(key);
  return [
    useMemo(() => parse(text, schema), [text, schema]),
    (change) =>
      changeText((now) => {
        const next = change(parse(now, schema));
        return next === null ? "" : JSON.stringify(next);
      }),
  ];
}
