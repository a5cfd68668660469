import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api, client, queryClient } from "../client/api.ts";
import { count } from "../client/format.ts";
import { useIsTrustedAs } from "../client/user.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/section.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { NoteDialog, type NoteDraft } from "./note-dialog.tsx";
import { NoteRow } from "./note-row.tsx";

/** More than a repository can have. */
const ALL_NOTES = 200;
const FIRST_SHOWN = 6;

async function refresh(): Promise<void> {
  await Promise.all([
    queryClient.invalidateQueries(api.notes.queryFilter()),
    queryClient.invalidateQueries(api.notedRepositories.queryFilter()),
  ]);
}

/** The choice is in the address, so that a task's context can link to its repository's notes. */
function choose(repo: string): void {
  history.replaceState(null, "", `?${new URLSearchParams({ repo })}#memory`);
}

export function Memory(): ReactNode {
  const mayWrite = useIsTrustedAs("builder");
  const chosen = useSearchParams().get("repo");
  const [draft, setDraft] = useState<NoteDraft | null>(null);
  const [showsAll, setShowsAll] = useState(false);
  const { data: noted = [], error, isSuccess } = useQuery(api.notedRepositories.queryOptions());
  const asked = chosen || noted[0]?.repo;
  const page = useQuery(api.notes.queryOptions({ repo: asked, limit: ALL_NOTES }, { enabled: asked !== undefined }));
  const notes = page.data?.notes ?? [];
  const repo = notes[0]?.repo ?? asked;
  const choices = !repo || noted.some((one) => one.repo === repo) ? noted : [{ repo, notes: 0 }, ...noted];

  async function remove(note: { id: string; repo: string }): Promise<void> {
    // Or the list would jump to whichever repository has the newest note now.
    choose(note.repo);
    await client.removeNote.mutate({ id: note.id });
    await refresh();
  }

  return (
    <Section title="Memory" about="Your tasks start with their repository's notes, and add to them when they complete.">
      <div className="flex items-center gap-2">
        {repo && (
          <select
            aria-label="Repository of the notes"
            className="input truncate"
            value={repo}
            onChange={({ target }) => choose(target.value)}
          >
            {choices.map((one) => (
              <option key={one.repo} value={one.repo}>
                {one.repo} · {count(one.notes, "note")}
              </option>
            ))}
          </select>
        )}
        <Button className="h-8" disabled={!mayWrite} onClick={() => setDraft({ repo })}>
          <Plus />
          Add a note
        </Button>
        {!repo && isSuccess && <p className="pl-1 text-faint">There are no notes yet.</p>}
      </div>
      <ul aria-label="Notes" className="-mt-1 empty:hidden">
        {notes.slice(0, showsAll ? undefined : FIRST_SHOWN).map((note) => (
          <NoteRow key={note.id} note={note} onEdit={() => setDraft(note)} onDelete={() => remove(note)} />
        ))}
      </ul>
      {!showsAll && notes.length > FIRST_SHOWN && (
        <Button look="quiet" className="self-start" onClick={() => setShowsAll(true)}>
          Show all {notes.length}
        </Button>
      )}
      <ErrorNote error={error ?? page.error} />
      {draft && (
        <NoteDialog
          draft={draft}
          onSaved={(note) => {
            choose(note.repo);
            return refresh();
          }}
          onClose={() => setDraft(null)}
        />
      )}
    </Section>
  );
}
