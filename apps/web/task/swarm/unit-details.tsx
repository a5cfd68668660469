import type { Unit } from "@proofloop/engine/core";
import type { AgentStatus } from "@proofloop/engine/protocol";
import { Circle, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "../../ui/sentence.tsx";
import { Bullets } from "../agent/card.tsx";
import { UnitTerms } from "./unit-terms.tsx";

function Milestones({ milestones }: Pick<AgentStatus, "milestones">): ReactNode {
  const all = milestones.reduce((sum, { weight }) => sum + Math.max(weight, 0), 0);
  if (milestones.length === 0) return <p className="text-muted">It has none, so it counts only once it is merged.</p>;
  return (
    <ul aria-label="Milestones" className="space-y-0.5">
      {[...milestones.entries()].map(([place, { title, weight, done }]) => (
        <li key={place} className="flex gap-2 *:[svg]:mt-0.75">
          {done ? (
            <CircleCheck role="img" aria-label="Reached" className="text-good" />
          ) : (
            <Circle role="img" aria-label="Not reached" className="text-faint" />
          )}
          <Sentence>{title}</Sentence>
          {weight > 0 && <span className="text-xs/5 text-faint tabular-nums">{Math.round((100 * weight) / all)}%</span>}
        </li>
      ))}
    </ul>
  );
}

export function UnitDetails({ unit: { spec, guidance }, status }: { unit: Unit; status: AgentStatus }): ReactNode {
  return (
    <div className="space-y-4 p-3">
      <div className="space-y-1.5">
        <h3 className="caption">Milestones</h3>
        <Milestones milestones={status.milestones} />
      </div>
      <Bullets title="Next step" items={status.nextStep ? [status.nextStep] : []} />
      <Bullets title="Decisions" items={status.decisions} />
      <Bullets title="The overseer's guidance" items={guidance ? [guidance] : []} />
      <UnitTerms spec={spec} />
    </div>
  );
}
