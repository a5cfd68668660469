import { formOf, isSwarming, type RunState } from "@proofloop/engine/core";
import { modelName, type Wait } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { ArrowUp, ListEnd, Square } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { api } from "../../client/api.ts";
import { isEnter, isEscape, keyCaps } from "../../client/keyboard.ts";
import { errorInPageWords } from "../../client/page-words.ts";
import { useCommands } from "../../shell/commands.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { ModelPicker } from "../../ui/model-picker.tsx";
import { AttachButton } from "../../ui/prompt/attachments.tsx";
import { PromptBox } from "../../ui/prompt/prompt-box.tsx";
import { usePrompt } from "../../ui/prompt/use-prompt.ts";
import { ErrorNote, Spinner } from "../../ui/state.tsx";
import { pathsOf } from "../editor/use-paths.ts";
import type { RunView } from "../log/run-view.ts";
import { useSend } from "./use-send.ts";

const INVITATIONS: Partial<Record<Wait["kind"], string>> = {
  plan: "Say what the plan should do differently…",
  review: "Say what should change…",
  question: "Type your answer…",
};

function invitation(state: RunState): string {
  const { wait, ended } = state;
  if (formOf(state)) return formOf(state) === "answers" ? "Or answer in a message…" : "Say what should change…";
  if (ended) return ended === "complete" ? "Ask for a follow-up…" : "Say how to go on…";
  const usual = isSwarming(state)
    ? "Message every unit that is not done…"
    : `Message the ${state.loop ? "team" : "agent"}, or @ a file…`;
  return (wait && INVITATIONS[wait.kind]) ?? usual;
}

export function Composer({ view, ref }: { view: RunView; ref: Ref<HTMLTextAreaElement> }): ReactNode {
  const { state } = view;
  const { id, model } = state;
  const prompt = usePrompt(`draft:${id}`);
  const message = useSend(view, prompt);
  const setModel = useMutation(api.setModel.mutationOptions());
  const stop = useMutation(api.cancel.mutationOptions());

  const isWorking = !state.ended && !state.wait;
  const hasLater = !state.ended && state.wait?.kind !== "review";
  const canSend = prompt.text.trim() !== "" && !message.isPending && !prompt.isAttaching;
  const send = (later: boolean): void => {
    if (!canSend) return;
    setModel.reset();
    message.mutate({ later });
  };
  useCommands(
    isWorking ? [{ title: "Stop the agent", group: "Task", keys: "mod+.", run: () => stop.mutate({ id }) }] : [],
  );

  return (
    <div className="shrink-0 space-y-2 px-3 pb-3">
      <ErrorNote
        error={prompt.fault ?? errorInPageWords(setModel.error) ?? message.error ?? (isWorking ? stop.error : null)}
      />
      <div className="card border-edge transition-colors has-[textarea:focus]:border-running">
        <PromptBox
          ref={ref}
          prompt={prompt}
          paths={pathsOf(state)}
          rows={1}
          aria-label="Message to the agent"
          placeholder={prompt.images.length > 0 ? "Say what to do with it…" : invitation(state)}
          onKeyDown={(event) => {
            if (isEscape(event)) event.currentTarget.blur();
            if (!isEnter(event) || event.shiftKey) return;
            event.preventDefault();
            send(event.altKey);
          }}
          className="field-sizing-content block max-h-48 w-full resize-none px-3 py-2 outline-none"
          listClassName="inset-x-0 bottom-full mb-1.5"
        />
        <div className="flex items-center gap-1 px-1.5 pb-1.5">
          <AttachButton prompt={prompt} />
          {model.ref.provider !== "tour" && (
            <ModelPicker
              look="quiet"
              value={modelName(model.ref)}
              onChange={(name) => setModel.mutate({ id, model: name })}
            />
          )}
          <span className="flex-1" />
          {hasLater && prompt.text.trim() !== "" && (
            <Button
              look="quiet"
              title={`Send it once the agent has finished this step (${keyCaps("alt+enter").join("+")})`}
              className="h-6! px-1.5! text-xs"
              disabled={!canSend}
              onClick={() => send(true)}
            >
              <ListEnd />
              Queue
            </Button>
          )}
          {isWorking && (
            <IconButton label="Stop the agent" disabled={stop.isPending} onClick={() => stop.mutate({ id })}>
              <Square className="size-3! fill-current" />
            </IconButton>
          )}
          <IconButton
            label="Send"
            className="enabled:bg-ink enabled:text-canvas"
            disabled={!canSend}
            onClick={() => send(false)}
          >
            {message.isPending ? <Spinner /> : <ArrowUp />}
          </IconButton>
        </div>
      </div>
    </div>
  );
}
