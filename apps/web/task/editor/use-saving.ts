import type { ShownFile } from "@proofloop/engine/api";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { client } from "../../client/api.ts";
import type { Draft, Drafts } from "./drafts.ts";

type Version = Pick<Draft, "blob" | "text">;

export interface Saving {
  /** The file as it is stored. */
  stored: Version;
  draft: Draft | undefined;
  /** True when the file has changed under the draft. */
  isOvertaken: boolean;
  isPending: boolean;
  error: Error | null;
  type(text: string): void;
  /** Takes the stored file as what the draft began from. */
  settle(text: string): void;
  save(): void;
}

function draftOn({ blob, text: from }: Version, text: string): Omit<Draft, "path"> | null {
  return text === from && blob !== null ? null : { blob, from, text };
}

/** One file's draft on its way to the server. A save names the version that it replaces, so it can't undo another's. */
export function useSaving({ id, path }: { id: string; path: string }, file: ShownFile | null, drafts: Drafts): Saving {
  const loaded: Version = { blob: file?.blob ?? null, text: file?.text ?? "" };
  const draft = drafts.all.find((other) => other.path === path);
  // A save's answer comes before the log has told of it, and the old text must not show meanwhile.
  const [saved, setSaved] = useState<{ replaced: string | null; by: Version } | null>(null);
  if (saved && saved.replaced !== loaded.blob) setSaved(null);
  const stored = saved?.replaced === loaded.blob ? saved.by : loaded;

  const saving = useMutation({
    mutationFn: ({ blob, text }: Version) => client.editFile.mutate({ id, path, expected: blob, to: { text } }),
    onSuccess({ version }, sent) {
      const by = { blob: version?.blob ?? null, text: sent.text };
      setSaved({ replaced: loaded.blob, by });
      drafts.change(path, (now) => draftOn(by, now?.text ?? sent.text));
    },
  });
  const isOvertaken =
    draft !== undefined && draft.blob !== stored.blob && draft.text !== stored.text && !saving.isPending;
  return {
    stored,
    draft,
    isOvertaken,
    isPending: saving.isPending,
    error: isOvertaken ? null : saving.error,
    type(text) {
      drafts.change(path, (now) => (now && now.blob !== stored.blob ? { ...now, text } : draftOn(stored, text)));
    },
    settle(text) {
      saving.reset();
      drafts.change(path, () => draftOn(stored, text));
    },
    save() {
      if (draft && !isOvertaken && !saving.isPending) saving.mutate({ blob: stored.blob, text: draft.text });
    },
  };
}
