import { type Swarm, swarmSummary } from "@proofloop/engine/core";
import type { UnitStatus } from "@proofloop/engine/protocol";
import { Network } from "lucide-react";
import type { ReactNode } from "react";
import { formatCost } from "../../client/format.ts";
import { TEXT_TONES } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { UNIT_STATUSES } from "./unit-status.tsx";

const ALWAYS: UnitStatus[] = ["queued", "running", "done", "failed"];
const COUNTED: UnitStatus[] = [...ALWAYS, "stopped", "blocked"];

/** Stays above every pane. `cost` is the whole task's. */
export function StatusStrip({ swarm, cost }: { swarm: Swarm; cost: number | null }): ReactNode {
  const { showSwarm } = useWorkbench();
  const { progress, units } = swarmSummary(swarm);
  const isAtWork = units.some(({ status }) => status === "running");
  return (
    <section
      aria-label="Swarm status"
      className="flex h-8 shrink-0 items-center gap-3 border-b bg-panel px-3 text-xs whitespace-nowrap tabular-nums sm:gap-4"
    >
      <button
        type="button"
        title="Show the swarm (Shift+S)"
        onClick={() => showSwarm()}
        className="-mx-1.5 flex h-6 items-center gap-1.5 rounded-md px-1.5 font-medium hover:bg-hover max-wide:hidden"
      >
        <Network className="text-faint" />
        Swarm
      </button>
      <ul className="flex gap-3 sm:gap-4">
        {COUNTED.map((status) => {
          const amount = units.filter((unit) => unit.status === status).length;
          const { label, tone, icon } = UNIT_STATUSES[status];
          if (amount === 0 && !ALWAYS.includes(status)) return null;
          return (
            <li
              key={status}
              title={label}
              className={`flex items-center gap-1 ${amount > 0 ? TEXT_TONES[tone] : "text-faint *:animate-none!"}`}
            >
              {icon}
              <span>
                {amount}{" "}
                <span className="max-sm:sr-only">
                  {status === "blocked" && amount > 1 ? "need you" : label.toLowerCase()}
                </span>
              </span>
            </li>
          );
        })}
      </ul>
      <span className="flex min-w-0 flex-1 items-center justify-end gap-2 text-muted">
        <span
          role="progressbar"
          aria-label="Progress of the swarm"
          aria-valuenow={progress}
          className="h-1 max-w-48 flex-1 overflow-hidden rounded-full bg-edge"
        >
          <span
            style={{ width: `${progress}%` }}
            className={`block h-full transition-[width] ${isAtWork ? "bg-running" : progress === 100 ? "bg-good" : "bg-faint"}`}
          />
        </span>
        {progress}%
      </span>
      {cost !== null && (
        <span title="What the task has cost" className="text-muted">
          {formatCost(cost)}
        </span>
      )}
    </section>
  );
}
