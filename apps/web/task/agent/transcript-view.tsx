import { currentStep, isStale, type RunState } from "@proofloop/engine/core";
import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.tsx";
import { Spinner } from "../../ui/state.tsx";
import type { Entry } from "../log/entries.ts";
import type { RunView } from "../log/run-view.ts";
import { hasUnits } from "../plan-steps.tsx";
import { EntryView } from "./entry-view.tsx";
import { ProofCard } from "./proof-card.tsx";
import { Stretches } from "./stretch.tsx";
import { useFollow } from "./use-follow.ts";

const ENTRY_PIXELS = 32;

/** A run's, or that of one lane of its swarm. */
type Story = Pick<RunView, "state" | "transcript" | "output">;

/** What the engine is busy with when no entry shows it. */
function activity({ state, transcript, output }: Story): string | null {
  if (state.ended || state.wait || state.visit?.calls.length) return null;
  if (!state.prepared) return "Reading the repository";
  const last = transcript.at(-1);
  if (last?.kind === "text" && last.isStreaming) return null;
  if (state.visit?.request) return "Thinking";
  return Object.values(output.running).at(-1)?.command ?? currentStep(state)?.label ?? "Queued";
}

function drawEntry(entry: Entry, state: RunState): ReactNode {
  const { kind } = entry;
  const next = state.ended || state.wait ? undefined : state.visit?.calls[0]?.id;
  return (
    <EntryView
      key={entry.key}
      taskId={state.id}
      entry={entry}
      isCurrent={kind === "message" ? entry.index >= state.heard : kind === "plan" && entry.plan === state.plan}
      runningId={kind === "tools" ? entry.calls.find(({ id }) => id === next)?.id : undefined}
      files={kind === "plan" || kind === "review" ? state.files : undefined}
      hasUnits={kind === "plan" && hasUnits(state)}
    />
  );
}

function failedBefore(transcript: readonly Entry[]): number {
  const earlier = transcript.filter((entry) => entry.kind === "proof").slice(0, -1);
  return earlier.filter(({ proof, isUndone }) => proof.verdict === "failed" && !isUndone).length;
}

interface TranscriptProps {
  view: Story;
  label: string;
  /** True while it only waits its turn. */
  isIdle?: boolean;
  /** What was asked for, which opens it. */
  children: ReactNode;
}

export function Transcript({ view, label, isIdle = false, children }: TranscriptProps): ReactNode {
  const { state, transcript } = view;
  const { scroller, content, isFollowing, toBottom } = useFollow();
  const busyWith = isIdle ? null : activity(view);
  const isAtRest = state.ended !== null || state.wait?.kind === "review";
  // The cards under the transcript already say why the task has stopped, and show the proof that came last.
  let end = transcript.length;
  if (state.ended === "error" && !state.lane && transcript[end - 1]?.kind === "failure") end--;
  if (isAtRest && transcript[end - 1]?.kind === "proof") end--;
  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="log"
        aria-label={label}
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
        tabIndex={0}
        className="relative h-full overflow-y-auto"
      >
        <div ref={content} className="px-3 pt-1 pb-2">
          {children}
          <Stretches items={transcript.slice(0, end)} itemPixels={ENTRY_PIXELS} scroller={scroller}>
            {(entry) => drawEntry(entry, state)}
          </Stretches>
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
              state={state}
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
