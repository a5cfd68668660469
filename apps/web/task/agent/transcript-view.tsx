import { currentStep, isStale, type RunState } from "@proofloop/engine/core";
import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.tsx";
import { Spinner } from "../../ui/state.tsx";
import type { RunView } from "../log/run-view.ts";
import type { Entry } from "../log/transcript.ts";
import { EntryView, PersonSays } from "./entry-view.tsx";
import { ProofCard } from "./proof-card.tsx";
import { useFollow } from "./use-follow.ts";

/** What the engine is busy with when no entry shows it. */
function activity({ state, transcript, output }: RunView): string | null {
  if (state.ended || state.wait || state.visit?.calls.length) return null;
  if (!state.prepared) return "Reading the repository";
  const last = transcript.at(-1);
  if (last?.kind === "text" && last.isStreaming) return null;
  if (state.visit?.request) return "Thinking";
  return Object.values(output.running).at(-1)?.command ?? currentStep(state)?.label ?? "Queued";
}

/** Whether an entry is the one that the run is at: the call that runs, the unheard message, the plan that holds. */
function isCurrent(entry: Entry, state: RunState): boolean {
  if (entry.kind === "tool") return !state.ended && !state.wait && state.visit?.calls[0]?.id === entry.key;
  if (entry.kind === "message") return entry.index >= state.heard;
  return entry.kind === "plan" && entry.plan === state.plan;
}

function failedBefore(transcript: readonly Entry[]): number {
  const earlier = transcript.filter((entry) => entry.kind === "proof").slice(0, -1);
  return earlier.filter(({ proof }) => proof.verdict === "failed").length;
}

function withoutLast(kind: Entry["kind"], entries: readonly Entry[]): readonly Entry[] {
  return entries.at(-1)?.kind === kind ? entries.slice(0, -1) : entries;
}

export function Transcript({ view }: { view: RunView }): ReactNode {
  const { state, transcript } = view;
  const { scroller, content, isFollowing, toBottom } = useFollow();
  const busyWith = activity(view);
  const isAtRest = state.ended !== null || state.wait?.kind === "review";
  // The cards under the transcript already say why the task has stopped, and show the proof that came last.
  const told = state.ended === "error" ? withoutLast("failure", transcript) : transcript;
  const entries = isAtRest ? withoutLast("proof", told) : told;
  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="log"
        aria-label="Transcript"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
        tabIndex={0}
        className="relative h-full overflow-y-auto"
      >
        <div ref={content} className="p-3 pb-2">
          <PersonSays text={state.options.task} />
          {entries.map((entry) => (
            <EntryView
              key={entry.key}
              entry={entry}
              isCurrent={isCurrent(entry, state)}
              files={entry.kind === "plan" || entry.kind === "review" ? state.files : undefined}
            />
          ))}
          {busyWith && (
            <p className="flex h-6 items-center gap-2 text-faint">
              <Spinner className="text-running" />
              <span className="truncate">{busyWith}…</span>
            </p>
          )}
          {state.proof && isAtRest && (
            <ProofCard
              proof={state.proof}
              isStale={isStale(state.proof, state)}
              failedBefore={failedBefore(transcript)}
            />
          )}
        </div>
      </div>
      {!isFollowing && (
        <Button
          className="absolute bottom-2 left-1/2 -translate-x-1/2 rounded-full! text-xs shadow-md"
          onClick={toBottom}
        >
          <ArrowDown />
          Latest
        </Button>
      )}
    </div>
  );
}
