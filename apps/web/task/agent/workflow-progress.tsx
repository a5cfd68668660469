import { currentStep, type RunState } from "@proofloop/engine/core";
import type { ReactNode } from "react";
import { capitalize } from "../../client/format.ts";

function currentColour({ ended, wait }: RunState): string {
  if (ended) return ended === "error" ? "bg-bad" : "bg-faint";
  return wait ? "bg-attention" : "bg-running";
}

/** The workflow's working steps. A wait for the person belongs to the step before it, but a review to the one after. */
export function WorkflowProgress({ state }: { state: RunState }): ReactNode {
  const { lane, on_message } = state.workflow;
  // A swarm goes to this step only to put something right, so it is not on the way.
  const detour = lane && state.visit?.step !== on_message ? on_message : null;
  const steps = Object.entries(state.workflow.steps)
    .filter(([name, step]) => !("ask" in step) && (name !== detour || "each" in step))
    .sort(([, a], [, b]) => a.progress - b.progress);
  const progress = currentStep(state)?.progress ?? -1;
  const reached = steps.findLastIndex(([, step]) => step.progress <= progress);
  const current = state.ended === "complete" ? steps.length : reached + Number(state.wait?.kind === "review");
  return (
    <ol aria-label="Workflow" className="flex gap-1">
      {steps.map(([name, { label }], place) => (
        <li
          key={name}
          title={label}
          aria-current={place === current ? "step" : undefined}
          className="min-w-0 flex-1 text-[11px] text-faint aria-[current=step]:font-medium aria-[current=step]:text-ink"
        >
          <div
            className={`mb-0.5 h-0.75 rounded-full transition-colors ${place === current ? currentColour(state) : place < current ? "bg-faint" : "bg-line"}`}
          />
          <div className="truncate">{capitalize(name)}</div>
        </li>
      ))}
    </ol>
  );
}
