import { useState } from "react";
import type { z } from "zod";

// A browser may refuse storage, or have none left. The page then works as before, and forgets at a reload.
export function recall(key: string): string {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/** Says whether the browser has kept it. */
export function remember(key: string, value: string): boolean {
  try {
    if (value === "") localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** Null when there is none, or one that another release stored in another shape. */
export function parseStored<Value>(text: string, schema: z.ZodType<Value>): Value | null {
  try {
    return text === "" ? null : schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** So that whoever signs in next on this browser does not read what the last person typed. */
export function forgetDrafts(): void {
  const theme = recall("theme");
  try {
    localStorage.clear();
  } catch {}
  remember("theme", theme);
}

/** Text that survives a reload. Unlike a draft, it does not follow other tabs. Never for a key. */
export function useStoredText(key: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => recall(key));
  return [
    text,
    (next) => {
      setText(next);
      remember(key, next);
    },
  ];
}
