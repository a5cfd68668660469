import type { RunState } from "@proofloop/engine/core";
import type { Wait } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { ArrowUp } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { api } from "../../client/api.ts";
import { isEnter } from "../../client/keyboard.ts";
import { useStoredText } from "../../client/storage.ts";
import { IconButton } from "../../ui/button.tsx";
import { ErrorNote, Spinner } from "../../ui/state.tsx";

const INVITATIONS: Partial<Record<Wait["kind"], string>> = {
  plan: "Say what the plan should do differently…",
  review: "Say what should change…",
  question: "Type your answer…",
};

function invitation({ wait, ended }: RunState): string {
  if (ended) return "Send a message to reopen the task…";
  return (wait && INVITATIONS[wait.kind]) ?? "Message the agent…";
}

export function Composer({ state, ref }: { state: RunState; ref: Ref<HTMLTextAreaElement> }): ReactNode {
  const [draft, setDraft] = useStoredText(`draft:${state.id}`);
  const message = useMutation(
    api.message.mutationOptions({
      // What was typed while the message was on its way stays.
      onSuccess: (_task, { text }) => setDraft(draft.startsWith(text) ? draft.slice(text.length) : draft),
    }),
  );
  const canSend = draft.trim() !== "" && !message.isPending;
  const send = (): void => {
    if (canSend) message.mutate({ id: state.id, text: draft, waitingId: state.wait?.id });
  };
  return (
    <div className="shrink-0 space-y-2 px-3 pb-3">
      <ErrorNote error={message.error} />
      <div className="card flex items-end border-edge transition-colors focus-within:border-running">
        <textarea
          ref={ref}
          rows={1}
          aria-label="Message to the agent"
          placeholder={invitation(state)}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === "Escape" && !event.nativeEvent.isComposing) event.currentTarget.blur();
            if (!isEnter(event) || event.shiftKey) return;
            event.preventDefault();
            send();
          }}
          className="field-sizing-content max-h-48 min-w-0 flex-1 resize-none py-2 pl-3 outline-none"
        />
        <IconButton
          label="Send"
          className="m-1.5 enabled:bg-ink enabled:text-canvas"
          disabled={!canSend}
          onClick={send}
        >
          {message.isPending ? <Spinner /> : <ArrowUp />}
        </IconButton>
      </div>
    </div>
  );
}
