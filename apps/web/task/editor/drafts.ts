import { useMemo } from "react";
import { z } from "zod";
import { useStoredText } from "../../client/storage.ts";

/** Unsaved text, with the version that it began from. `blob` is null for a file that was not there. */
const Draft = z.object({ path: z.string(), blob: z.string().nullable(), from: z.string(), text: z.string() });
export type Draft = z.infer<typeof Draft>;

export interface Drafts {
  all: Draft[];
  /** Null forgets the path's draft. */
  set(path: string, draft: Omit<Draft, "path"> | null): void;
}

/** Kept in the browser, so that a reload loses nothing that was typed. */
export function useDrafts(taskId: string): Drafts {
  const [stored, store] = useStoredText(`unsaved:${taskId}`);
  const all = useMemo(
    () =>
      z
        .array(Draft)
        .catch([])
        .parse(JSON.parse(stored || "[]")),
    [stored],
  );
  return {
    all,
    set(path, draft) {
      const next = [...all.filter((other) => other.path !== path), ...(draft ? [{ ...draft, path }] : [])];
      store(next.length > 0 ? JSON.stringify(next) : "");
    },
  };
}
