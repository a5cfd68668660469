import type { BatchSummary, Status } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";

type Counts = BatchSummary["counts"];

interface Phase {
  /** Its name in the page's address. */
  name: string;
  label: string;
  colour: string;
  statuses: Status[];
}

/** In the bar's order, from what is over to what has not begun. */
export const PHASES: Phase[] = [
  { name: "complete", label: "Complete", colour: "bg-good", statuses: ["complete"] },
  { name: "stopped", label: "Stopped", colour: "bg-bad", statuses: ["error"] },
  { name: "cancelled", label: "Cancelled", colour: "bg-faint", statuses: ["cancelled"] },
  {
    name: "waiting",
    label: "Needs you",
    colour: "bg-attention",
    statuses: ["awaiting_approval", "awaiting_review", "awaiting_input"],
  },
  { name: "working", label: "Working", colour: "bg-running", statuses: ["planning", "executing", "verifying"] },
  { name: "queued", label: "Queued", colour: "bg-edge", statuses: ["queued"] },
];

function sizeOf({ statuses }: Phase, counts: Counts): number {
  return statuses.reduce((sum, status) => sum + (counts[status] ?? 0), 0);
}

export function totalOf(counts: Counts): number {
  return PHASES.reduce((sum, phase) => sum + sizeOf(phase, counts), 0);
}

export function endedOf({ complete = 0, error = 0, cancelled = 0 }: Counts): number {
  return complete + error + cancelled;
}

export function describeCounts(counts: Counts): string {
  const present = PHASES.filter((phase) => sizeOf(phase, counts) > 0);
  return present.map((phase) => `${sizeOf(phase, counts)} ${phase.label.toLowerCase()}`).join(", ") || "No tasks";
}

export function ProgressBar({ counts }: { counts: Counts }): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label="Tasks that have ended"
      aria-valuemax={totalOf(counts)}
      aria-valuenow={endedOf(counts)}
      aria-valuetext={describeCounts(counts)}
      className="flex h-1.5 gap-px overflow-hidden rounded-full bg-line"
    >
      {PHASES.filter((phase) => sizeOf(phase, counts) > 0).map((phase) => (
        <span
          key={phase.name}
          style={{ flexGrow: sizeOf(phase, counts) }}
          className={`min-w-1 motion-safe:transition-[flex-grow] ${phase.colour}`}
        />
      ))}
    </div>
  );
}
