import type { HunkTrial } from "@proofloop/engine/protocol";
import { Check, MessageSquarePlus, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../ui/button.tsx";
import { Spinner } from "../../ui/state.tsx";
import { TrialEvidence, TrialMark } from "./trial-mark.tsx";

const SMALL_BUTTON =
  "flex h-6 shrink-0 items-center gap-1 rounded-md px-1.5 text-xs font-medium text-muted enabled:hover:bg-hover enabled:hover:text-ink disabled:opacity-50 aria-pressed:text-ink";

interface HunkBarProps {
  place: number;
  total: number;
  isCurrent: boolean;
  isKept: boolean;
  /** "waiting" while trials go on and this hunk's is still to come. */
  trial: HunkTrial | "waiting" | null;
  isExplained: boolean;
  canDrop: boolean;
  onExplain(): void;
  onKeep(): void;
  onDrop(): void;
  onComment(): void;
}

export function HunkBar(props: HunkBarProps): ReactNode {
  const { place, total, isCurrent, isKept, trial, isExplained } = props;
  const result = trial === "waiting" ? null : trial;
  return (
    <fieldset
      aria-label={`Hunk ${place + 1} of ${total}`}
      aria-current={isCurrent}
      className="review-bar min-w-0 bg-panel shadow-[inset_0_1px_var(--color-line)] aria-[current=true]:shadow-[inset_0_1px_var(--color-running)]"
    >
      <div className="flex h-6.5 items-center gap-0.5 px-0.5 pt-px">
        {result && <TrialMark trial={result} isOpen={isExplained} onToggle={props.onExplain} />}
        {trial === "waiting" && (
          <span className="flex items-center gap-1.5 truncate px-1.5 text-xs text-faint">
            <Spinner /> Awaits its trial
          </span>
        )}
        <span
          className={`ml-auto px-1.5 text-[11px] whitespace-nowrap tabular-nums ${isCurrent ? "text-running" : "text-faint"}`}
        >
          {total > 1 && `${place + 1}/${total}`}
        </span>
        <IconButton label="Comment on this hunk" onClick={props.onComment}>
          <MessageSquarePlus />
        </IconButton>
        <button type="button" title="Keep (s)" aria-pressed={isKept} onClick={props.onKeep} className={SMALL_BUTTON}>
          <Check className={isKept ? "stroke-3! text-good" : ""} />
          {isKept ? "Kept" : "Keep"}
        </button>
        <button
          type="button"
          title="Drop (x)"
          disabled={!props.canDrop}
          onClick={props.onDrop}
          className={SMALL_BUTTON}
        >
          <X />
          Drop
        </button>
      </div>
      {result && isExplained && <TrialEvidence trial={result} />}
    </fieldset>
  );
}
