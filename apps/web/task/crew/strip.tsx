import type { ReactNode } from "react";
import { formatCost } from "../../client/format.ts";
import { useWorkbench } from "../workbench-context.ts";
import type { CrewKind } from "./crew.ts";

interface StripProps {
  kind: CrewKind;
  /** From 0 to 100. */
  progress: number;
  /** Stands after the bar. */
  figure: string;
  isAtWork: boolean;
  /** The whole task's. */
  cost: number | null;
  children: ReactNode;
}

/** Stays above every pane. */
export function Strip({ kind, progress, figure, isAtWork, cost, children }: StripProps): ReactNode {
  const { label, icon: Icon } = kind;
  const show = useWorkbench()[kind.show];
  return (
    <section
      aria-label={`${label} status`}
      className="flex h-8 shrink-0 items-center gap-3 border-b bg-panel px-3 text-xs whitespace-nowrap tabular-nums sm:gap-4"
    >
      <button
        type="button"
        title={`Show the ${label.toLowerCase()} (Shift+S)`}
        onClick={() => show()}
        className="-mx-1.5 flex h-6 items-center gap-1.5 rounded-md px-1.5 font-medium hover:bg-hover max-wide:hidden"
      >
        <Icon className="text-faint" />
        {label}
      </button>
      {children}
      <span className="flex flex-1 items-center justify-end gap-2 text-muted">
        <span
          role="progressbar"
          aria-label={`Progress of the ${label.toLowerCase()}`}
          aria-valuenow={progress}
          className="h-1 max-w-48 flex-1 overflow-hidden rounded-full bg-edge"
        >
          <span
            style={{ width: `${progress}%` }}
            className={`block h-full transition-[width] ${isAtWork ? "bg-running" : progress === 100 ? "bg-good" : "bg-faint"}`}
          />
        </span>
        {figure}
      </span>
      {cost !== null && (
        <span title="What the task has cost" className="text-muted">
          {formatCost(cost)}
        </span>
      )}
    </section>
  );
}
