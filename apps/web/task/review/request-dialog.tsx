import type { RunState } from "@proofloop/engine/core";
import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { Dialog } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { client } from "../../client/api.ts";
import { count } from "../../client/format.ts";
import { isEnter } from "../../client/keyboard.ts";
import { remember, useStoredText } from "../../client/storage.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { SCRIM, stayWhileComposing } from "../../ui/dialog.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { inReadingOrder, placeName, requestText } from "./comment-text.ts";
import { type Comment, changeComment, forgetSent, placeComment, useWrittenComments } from "./comments.ts";
import { markAllSeen } from "./marks.ts";

function Listed({ taskId, comment }: { taskId: string; comment: Comment }): ReactNode {
  const place = `${comment.path}, ${placeName(comment)}`;
  return (
    <li className="flex gap-2 py-2 pr-1.5 pl-3">
      <div className="min-w-0 flex-1">
        <p className="font-mono text-xs text-faint">{place}</p>
        <p className="line-clamp-3 whitespace-pre-wrap">{comment.text}</p>
      </div>
      <IconButton label={`Delete the comment on ${place}`} onClick={() => changeComment(taskId, comment.id, null)}>
        <Trash2 />
      </IconButton>
    </li>
  );
}

function Request({ state: { id, files, wait, ended }, onSent }: { state: RunState; onSent(): void }): ReactNode {
  const comments = useWrittenComments(id);
  const noteKey = `review:note:${id}`;
  const [note, setNote] = useStoredText(noteKey);
  const request = useMutation({
    // All in one function, since the card that holds this dialog goes away as soon as the agent is back at work.
    async mutationFn() {
      const placed = await Promise.all(comments.map((comment) => placeComment(id, files, comment)));
      await client.message.mutate({ id, text: requestText(note, placed), waitingId: wait?.id });
      markAllSeen(id, files);
      forgetSent(id, comments);
      remember(noteKey, "");
      onSent();
    },
  });
  const send = (): void => {
    if (!request.isPending) request.mutate();
  };
  return (
    <>
      <div className="space-y-1">
        <Dialog.Title className="text-base font-semibold">Request changes</Dialog.Title>
        <Dialog.Description className="text-muted">
          The agent gets one message, with each comment's place and code.{ended && " This reopens the task."}
        </Dialog.Description>
      </div>
      <textarea
        aria-label="Overall note"
        placeholder="An overall note, if you have one…"
        value={note}
        readOnly={request.isPending}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={(event) => {
          if (!isEnter(event) || event.shiftKey) return;
          event.preventDefault();
          send();
        }}
        className="input field-sizing-content max-h-40 min-h-14 shrink-0 resize-none"
      />
      <ul aria-label="Comments" className="min-h-0 divide-y overflow-y-auto rounded-md border">
        {inReadingOrder(comments).map((comment) => (
          <Listed key={comment.id} taskId={id} comment={comment} />
        ))}
      </ul>
      <ErrorNote error={request.error} />
      <div className="flex justify-end gap-2">
        <Dialog.Close asChild>
          <Button look="quiet">Back</Button>
        </Dialog.Close>
        <Button look="primary" busy={request.isPending} onClick={send}>
          Send {count(comments.length, "comment")}
        </Button>
      </div>
    </>
  );
}

interface RequestDialogProps {
  state: RunState;
  isOpen: boolean;
  setOpen(isOpen: boolean): void;
  /** The button that opens it. */
  children: ReactElement;
}

export function RequestDialog({ state, isOpen, setOpen, children }: RequestDialogProps): ReactNode {
  return (
    <Dialog.Root open={isOpen} onOpenChange={setOpen}>
      <Dialog.Trigger asChild>{children}</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className={SCRIM} />
        <Dialog.Content
          onEscapeKeyDown={stayWhileComposing}
          className="card fixed top-1/8 left-1/2 z-50 flex max-h-3/4 w-128 max-w-[calc(100vw-2rem)] -translate-x-1/2 flex-col gap-3 p-4 shadow-2xl wrap-anywhere"
        >
          <Request state={state} onSent={() => setOpen(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
