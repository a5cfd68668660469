import type { UnitStatus, UnitSummary } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { reveal } from "../../ui/reveal.ts";
import { TEXT_TONES } from "../../ui/state.tsx";
import { UNIT_STATUSES } from "./unit-status.tsx";

export const NODE =
  "relative flex size-full flex-col justify-center overflow-hidden rounded-lg border px-2.5 text-left";

const FRAMES: Record<UnitStatus, string> = {
  queued: "border-dashed border-edge bg-canvas",
  running: "border-running/55 bg-raised",
  blocked: "border-attention bg-attention/10",
  done: "border-edge bg-raised",
  split: "bg-canvas",
  failed: "border-bad/55 bg-bad/5",
  stopped: "border-edge bg-canvas",
};

interface UnitNodeProps {
  unit: UnitSummary;
  isChosen: boolean;
  isDense: boolean;
  onChoose(): void;
}

export function UnitNode({ unit, isChosen, isDense, onChoose }: UnitNodeProps): ReactNode {
  const { id, title, status, activity, progress, attempt } = unit;
  const { label, tone, icon } = UNIT_STATUSES[status];
  const isUnderWay = status === "running" || status === "blocked";
  return (
    <button
      ref={isChosen ? reveal : undefined}
      type="button"
      title={`${id}: ${title}\n${activity}`}
      aria-pressed={isChosen}
      onClick={onChoose}
      className={`${NODE} ${FRAMES[status]} scroll-m-3 ring-ink transition-colors hover:bg-hover aria-pressed:border-solid aria-pressed:border-ink aria-pressed:ring-1`}
    >
      <span className={`flex w-full items-center gap-1.5 ${isDense ? "text-xs" : ""}`}>
        <span className={TEXT_TONES[tone]}>{icon}</span>
        <span className="min-w-0 flex-1 truncate font-medium">{id}</span>
        <span className="sr-only">{label}</span>
        {isUnderWay && !isDense && <span className="text-xs text-muted tabular-nums">{progress}%</span>}
      </span>
      <span className={isDense ? "sr-only" : "flex w-full gap-1.5 text-xs text-muted"}>
        <span className="min-w-0 flex-1 truncate">{isUnderWay || status === "split" ? activity : title}</span>
        {isUnderWay && attempt > 1 && <span className="whitespace-nowrap text-waiting">try {attempt}</span>}
      </span>
      {isUnderWay && (
        <span
          style={{ width: `${progress}%` }}
          className={`absolute bottom-0 left-0 h-0.5 transition-[width] ${status === "running" ? "bg-running" : "bg-attention"}`}
        />
      )}
    </button>
  );
}
