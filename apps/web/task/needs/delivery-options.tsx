import type { RunState } from "@proofloop/engine/core";
import { type DeliveryOffer, type DeliveryWay, MAX_COMMIT_MESSAGE_CHARACTERS } from "@proofloop/engine/protocol";
import { ChevronRight, FileDiff, GitBranch, GitCommitHorizontal, GitPullRequest } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { flushSync } from "react-dom";
import { isEnter, isEscape } from "../../client/keyboard.ts";
import { useCommands } from "../../shell/commands.ts";
import { ErrorNote } from "../../ui/state.tsx";
import type { Choosing } from "./use-delivery-choice.ts";

const WAYS: Record<DeliveryWay, { label: string; icon: ReactNode }> = {
  pull_request: { label: "Pull request", icon: <GitPullRequest /> },
  branch: { label: "Branch", icon: <GitBranch /> },
  patch: { label: "Patch", icon: <FileDiff /> },
};

interface Props {
  choosing: Choosing;
  offer: DeliveryOffer;
}

function Ways({ choosing: { way, setWay }, offer, isRemote }: Props & { isRemote: boolean }): ReactNode {
  const name = useId();
  // On a remote, the reason why there can be no pull request is worth a look. For a folder it goes without saying.
  const shown = offer.ways.filter(({ obstacle }) => obstacle === null || isRemote);
  useCommands(
    shown.map(({ as }) => ({
      title: `Deliver as a ${WAYS[as].label.toLowerCase()}, once approved`,
      group: "Task",
      run: () => setWay(as),
    })),
  );
  return (
    <div role="radiogroup" aria-label="Deliver as" className="flex gap-0.5 p-0.5">
      {shown.map(({ as }) => (
        <label
          key={as}
          className="relative flex h-6 flex-1 items-center justify-center gap-1.5 rounded-sm text-xs font-medium whitespace-nowrap text-muted outline-running hover:text-ink has-checked:bg-hover has-checked:text-ink has-focus-visible:outline-2 max-wide:h-8"
        >
          <input
            type="radio"
            name={name}
            checked={as === way}
            onChange={() => setWay(as)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {WAYS[as].icon}
          {WAYS[as].label}
        </label>
      ))}
    </div>
  );
}

function Message({ choosing, offer, onApprove }: Props & { onApprove(): void }): ReactNode {
  const { draft, setDraft } = choosing;
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  function edit(): void {
    flushSync(() => setOpen(true));
    document.getElementById(id)?.focus();
  }
  useCommands([{ title: "Edit the commit message", group: "Task", run: edit }]);
  const [subject] = (draft?.trim() || offer.message).split("\n", 1);
  return (
    <div className="border-t">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => (isOpen ? setOpen(false) : edit())}
        className="flex h-7 w-full items-center gap-2 px-2 text-left text-xs hover:bg-hover max-wide:h-9"
      >
        <GitCommitHorizontal className="text-faint" />
        <span className="shrink-0 text-muted">Commit message</span>
        <span className="min-w-0 flex-1 truncate">{!isOpen && subject}</span>
        {draft !== null && <span className="text-faint">edited</span>}
        <ChevronRight className={`size-3! text-faint transition-transform ${isOpen ? "rotate-90" : ""}`} />
      </button>
      {isOpen && (
        <div className="border-t">
          <textarea
            id={id}
            aria-label="Commit message"
            maxLength={MAX_COMMIT_MESSAGE_CHARACTERS}
            placeholder={offer.message}
            value={draft ?? offer.message}
            onChange={(event) => setDraft(event.target.value)}
            onKeyDown={(event) => {
              if (isEscape(event)) event.currentTarget.blur();
              if (isEnter(event) && (event.ctrlKey || event.metaKey)) onApprove();
            }}
            className="field-sizing-content block max-h-40 min-h-16 w-full resize-none p-2 font-mono text-xs"
          />
          <div className="flex items-start gap-2 border-t border-dashed p-2 text-xs text-faint">
            <p className="min-w-0 flex-1 font-mono text-[11px] leading-4 whitespace-pre-wrap wrap-anywhere">
              <span className="sr-only">Proofloop adds: </span>
              {offer.footer?.replace("\n\n", "\n") ?? "The proof's lines follow, once it has run."}
            </p>
            {draft !== null && (
              <button type="button" className="link leading-4 hover:text-ink" onClick={() => setDraft(null)}>
                Reset
              </button>
            )}
          </div>
        </div>
      )}
    </div>
  );
}

export function DeliveryOptions(props: { state: RunState; choosing: Choosing; onApprove(): void }): ReactNode {
  const { state, choosing, onApprove } = props;
  const { offer, error, way, wayObstacle, messageFault } = choosing;
  const origin = state.prepared?.base.origin;
  if (!origin || (state.files.size === 0 && state.branch === null)) return null;
  // As tall as what it stands for, so that the buttons don't move under a finger.
  if (!offer)
    return error ? <ErrorNote error={error} /> : <div className="h-14.75 rounded-md border max-wide:h-18.75" />;
  const fault = wayObstacle ? `No pull request can be opened. ${wayObstacle}` : messageFault;
  return (
    <>
      <div className="shrink-0 overflow-hidden rounded-md border bg-canvas">
        <Ways choosing={choosing} offer={offer} isRemote={origin.kind === "remote"} />
        {way !== "patch" && <Message choosing={choosing} offer={offer} onApprove={onApprove} />}
      </div>
      <ErrorNote error={fault ? { message: fault } : null} />
    </>
  );
}
