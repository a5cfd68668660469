import { useState } from "react";

// A browser may refuse storage, or have none left. The page then works as before, and forgets at a reload.
export function recall(key: string): string {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

export function remember(key: string, value: string): void {
  try {
    if (value === "") localStorage.removeItem(key);
    else localStorage.setItem(key, value);
  } catch {}
}

/** So that whoever signs in next on this browser does not read what the last person typed. */
export function forgetDrafts(): void {
  const theme = recall("theme");
  try {
    localStorage.clear();
  } catch {}
  remember("theme", theme);
}

/** Text that survives a reload. Never for a key. */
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
