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

/** One file's draft on its way to the server. A save names the version that it replaces, so it can't undo another's. */
export function useSaving({ id, path }: { id: string; path: string }, file: ShownFile | null, drafts: Drafts): Saving {
  const loaded: Version = { blob: file?.blob ?? null, text: file?.text ?? "" };
  const draft = drafts.all.find((other) => other.path === path);
  // A save's answer comes before the log has told of it, and the old text must not show meanwhile.
  const [saved, setSaved] = useState<{ replaced: string | null; by: Version } | null>(null);
  if (saved && saved.replaced !== loaded.blob) setSaved(null);
  const stored = saved?.replaced === loaded.blob ? saved.by : loaded;

  const settleOn = ({ blob, text: from }: Version, text: string): void =>
    drafts.set(path, text === from && blob !== null ? null : { blob, from, text });
  const saving = useMutation({
    mutationFn: ({ blob, text }: Version) => client.editFile.mutate({ id, path, expected: blob, to: { text } }),
    onSuccess({ version }, sent) {
      const by = { blob: version?.blob ?? null, text: sent.text };
      setSaved({ replaced: loaded.blob, by });
      settleOn(by, draft?.text ?? sent.text);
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
      if (draft && draft.blob !== stored.blob) drafts.set(path, { ...draft, text });
      else settleOn(stored, text);
    },
    settle(text) {
      saving.reset();
      settleOn(stored, text);
    },
    save() {
      if (draft && !isOvertaken && !saving.isPending) saving.mutate({ blob: stored.blob, text: draft.text });
    },
  };
}
