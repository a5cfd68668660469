import { hunkSeconds, type RunState } from "@proofloop/engine/core";
import { awaitsTrial, type HunkTrial, hunkScore, type Proof } from "@proofloop/engine/protocol";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Spinner } from "../../ui/state.tsx";
import { HunkActions } from "./hunk-actions.tsx";
import { TrialRow } from "./trial-row.tsx";

const SHOWN_UNASKED = 4;

function needsLook({ outcome }: HunkTrial): boolean {
  return outcome === "unnoticed" || outcome === "flaky";
}

/** Which hunks a test defends. Those that none does are in view from the start. Without `state` it only shows. */
export function HunkSummary({ proof, state }: { proof: Proof; state: RunState | undefined }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const { hunks } = proof;
  if (!hunks && !(state && proof.allPassed && state.files.size > 0)) return null;
  const isTrying = state !== undefined && hunkSeconds(state) > 0;
  const trials = hunks?.trials.filter(({ cosmetic }) => !cosmetic) ?? [];
  const left = trials.filter(awaitsTrial);
  const doubtful = trials.filter(needsLook);
  const builds = trials.filter(({ outcome }) => outcome === "breaks_build").length;
  const unlisted = hunks?.trials.at(-1)?.unlisted;
  const notes = [
    !hunks && "The checks can run again without each hunk, to show which ones a test defends.",
    !showsAll && doubtful.length > SHOWN_UNASKED && `And ${doubtful.length - SHOWN_UNASKED} more like these.`,
    builds > 0 &&
      `The build fails without ${count(builds, "hunk")}, so no test could judge ${builds > 1 ? "them" : "it"}.`,
    hunks?.done && !isTrying && left[0]?.message,
    unlisted && `${count(unlisted, "more hunk")} went unlisted and untried.`,
  ].filter((note) => typeof note === "string");
  return (
    <section aria-label="Hunks" className="overflow-hidden rounded-md border text-xs">
      <button
        type="button"
        disabled={trials.length === 0}
        aria-expanded={showsAll}
        onClick={() => setShowsAll(!showsAll)}
        className="flex h-7 w-full items-center gap-2 px-2 text-left enabled:hover:bg-hover"
      >
        <span className="flex-1 font-medium">{hunks ? hunkScore(hunks) : "Does a test defend each hunk?"}</span>
        {isTrying && (
          <span className="flex items-center gap-1.5 text-running">
            <Spinner className="size-3!" />
            {left.length > 0 ? `${left.length} to try` : "Trying"}
          </span>
        )}
        {trials.length > 0 && <ChevronRight className={`size-3! text-faint ${showsAll ? "rotate-90" : ""}`} />}
      </button>
      <ul className="max-h-80 overflow-y-auto empty:hidden">
        {(showsAll ? trials : doubtful.slice(0, SHOWN_UNASKED)).map((trial) => (
          <TrialRow key={`${trial.index} ${trial.path}`} trial={trial} />
        ))}
      </ul>
      {notes.length > 0 && (
        <p className="px-2 pb-1.5 text-muted">
          <Sentence>{notes.join(" ")}</Sentence>
        </p>
      )}
      {state && <HunkActions state={state} proof={proof} />}
    </section>
  );
}
