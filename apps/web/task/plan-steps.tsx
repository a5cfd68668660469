import type { RunState } from "@proofloop/engine/core";
import type { Checkpoint, Plan, Risk } from "@proofloop/engine/protocol";
import { Check, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { count, formatCost } from "../client/format.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { TEXT_TONES, type Tone } from "../ui/state.tsx";
import { FileLink } from "./file-link.tsx";

const RISK_TONES: Record<Risk, Tone> = { low: "neutral", medium: "waiting", high: "bad" };

/** Whether each step of the plan becomes a unit of a swarm. */
export function hasUnits({ workflow, options }: RunState): boolean {
  return workflow.lane !== undefined && options.swarm?.delegation !== "manual";
}

export function planFigures({ steps, filesAffected, estimatedCost }: Plan, ofUnits: boolean): string {
  const cost = estimatedCost ? [`about ${formatCost(Math.max(estimatedCost, 0.01))}`] : [];
  return [count(steps.length, ofUnits ? "unit" : "step"), count(filesAffected.length, "file"), ...cost].join(" · ");
}

export function RiskLabel({ risk }: { risk: Risk }): ReactNode {
  return <span className={`mt-px text-xs whitespace-nowrap ${TEXT_TONES[RISK_TONES[risk]]}`}>{risk} risk</span>;
}

export function PlanRisks({ risks }: { risks: string[] }): ReactNode {
  return (
    <ul aria-label="Risks" className="space-y-1 text-muted empty:hidden">
      {[...new Set(risks)].map((risk) => (
        <li key={risk} className="flex gap-2.5">
          <TriangleAlert className="mx-0.5 mt-0.75 text-faint" />
          <Sentence>{risk}</Sentence>
        </li>
      ))}
    </ul>
  );
}

/** A step is ticked once each of its files has changed, which is all that the log can say of it. */
export function PlanSteps({ plan, files }: { plan: Plan; files: Checkpoint }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <Markdown>{plan.summary}</Markdown>
      <ol className="space-y-2.5">
        {[...plan.steps.entries()].map(([place, step]) => (
          <li key={place} className="flex gap-2.5">
            <span className="mt-px flex size-4.5 shrink-0 items-center justify-center rounded-full border border-edge text-[10px] text-muted">
              {step.files.length > 0 && step.files.every((path) => files.has(path)) ? (
                <Check role="img" aria-label="Its files have changed" className="size-3! text-good" />
              ) : (
                place + 1
              )}
            </span>
            <div className="min-w-0 flex-1">
              <Sentence>{step.title}</Sentence>
              <div className="flex flex-wrap gap-x-3">
                {[...new Set(step.files)].map((path) => (
                  <FileLink key={path} path={path} isChanged={files.has(path)} />
                ))}
              </div>
            </div>
            <RiskLabel risk={step.risk} />
          </li>
        ))}
      </ol>
      <PlanRisks risks={plan.risks} />
    </div>
  );
}
