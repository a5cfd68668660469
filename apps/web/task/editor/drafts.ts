import { z } from "zod";
import { useDraft } from "../../client/drafts.ts";

/** Unsaved text, with the version that it began from. `blob` is null for a file that was not there. */
const Draft = z.object({ path: z.string(), blob: z.string().nullable(), from: z.string(), text: z.string() });
export type Draft = z.infer<typeof Draft>;
const DraftList = z.array(Draft);

export interface Drafts {
  all: Draft[];
  /** `next` is given the path's draft as it is stored now, which another tab may have written. Null forgets it. */
  change(path: string, next: (now: Draft | undefined) => Omit<Draft, "path"> | null): void;
}

/** Kept in the browser, so that a reload loses nothing that was typed. */
export function useDrafts(taskId: string): Drafts {
  const [all, changeAll] = useDraft(`unsaved:${taskId}`, DraftList);
  return {
    all: all ?? [],
    change: (path, next) =>
      changeAll((stored) => {
        const draft = next(stored?.find((other) => other.path === path));
        const list = [...(stored ?? []).filter((other) => other.path !== path), ...(draft ? [{ ...draft, path }] : [])];
        return list.length > 0 ? list : null;
      }),
  };
}
