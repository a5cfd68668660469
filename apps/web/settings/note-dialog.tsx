import { MAX_LESSON_CHARACTERS, type MemoryNote } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import { api, client } from "../client/api.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { AreaField, Form, TextField } from "../ui/field.tsx";
import { ErrorNote } from "../ui/state.tsx";

/** Without an `id`, it is a new one. */
export type NoteDraft = Partial<Pick<MemoryNote, "id" | "repo" | "text">>;

interface NoteDialogProps {
  draft: NoteDraft;
  onSaved(note: MemoryNote): Promise<void>;
  onClose(): void;
}

export function NoteDialog({ draft: { id, repo, text }, onSaved, onClose }: NoteDialogProps): ReactNode {
  const listId = useId();
  const { data: known = [] } = useQuery(api.repositories.queryOptions());
  const save = useMutation({
    mutationFn(form: FormData) {
      const edit = { text: String(form.get("text")) };
      return id
        ? client.editNote.mutate({ id, ...edit })
        : client.addNote.mutate({ repo: String(form.get("repo")), ...edit });
    },
    onSuccess: (note) => onSaved(note).then(onClose),
  });
  return (
    <Dialog
      title={id ? "Edit the note" : "Add a note"}
      description="A note that you write or edit stays until you delete it. Models read it, so put no secret in it."
      onClose={onClose}
    >
      <Form className="flex flex-col gap-3" onSend={save.mutate}>
        {!id && (
          <TextField
            label="Repository"
            name="repo"
            defaultValue={repo}
            list={listId}
            placeholder="A path, a git URL, or owner/name on GitHub"
            required
          />
        )}
        <datalist id={listId}>
          {known.map(({ location }) => (
            <option key={location} value={location} />
          ))}
        </datalist>
        <AreaField
          label="Note"
          hint={`Up to ${MAX_LESSON_CHARACTERS} characters.`}
          name="text"
          rows={5}
          defaultValue={text}
          required
        />
        <ErrorNote error={save.error} />
        <Button type="submit" look="primary" className="self-end" busy={save.isPending}>
          Save the note
        </Button>
      </Form>
    </Dialog>
  );
}
