import { cardsFor, type UnitSpec } from "@proofloop/engine/core";
import type { Card, ConflictPolicy, Plan, Team } from "@proofloop/engine/protocol";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { buttonClass } from "../../ui/button.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import { PlanRisks, RiskLabel } from "../plan-steps.tsx";
import { Graph } from "./graph.tsx";
import { NODE } from "./unit-node.tsx";
import { UnitTerms } from "./unit-terms.tsx";

const POLICIES: Record<ConflictPolicy, string> = {
  first_writer_wins: "In a conflict, what was merged first is kept.",
  merge_required: "In a conflict, an agent merges the two sides.",
  escalate: "A conflict is escalated.",
};

/** The card that takes a unit while it is free. */
function cardOf({ agents }: Team, spec: UnitSpec): Card | undefined {
  return cardsFor(agents, spec)[0];
}

export function SaveLink({ taskId, name, what }: { taskId: string; name: string; what: "plan" | "team" }): ReactNode {
  return (
    <a href={`/api/agent/task/${taskId}/${what}.yaml`} download={`${name}.${what}.yaml`} className={buttonClass()}>
      <Download />
      Save the {what} as YAML
    </a>
  );
}

export function PlannedUnits({ plan, specs, team }: { plan: Plan; specs: UnitSpec[]; team: Team }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <Markdown>{plan.summary}</Markdown>
      {specs.some(({ dependsOn }) => dependsOn.length > 0) && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
        <div tabIndex={0} className="relative max-h-104 overflow-auto rounded-lg border bg-panel">
          <Graph nodes={specs}>
            {(spec, isDense) => (
              <div title={spec.title} className={`${NODE} border-edge bg-raised`}>
                <span className="flex items-baseline justify-between gap-2 *:truncate">
                  <span className={`font-medium ${isDense ? "text-xs" : ""}`}>{spec.id}</span>
                  {!isDense && <span className="shrink-4 text-xs text-faint">{cardOf(team, spec)?.name}</span>}
                </span>
                {!isDense && <span className="truncate text-xs text-muted">{spec.title}</span>}
              </div>
            )}
          </Graph>
        </div>
      )}
      <ol aria-label="Units" className="card divide-y">
        {[...specs.entries()].map(([place, spec]) => {
          const card = cardOf(team, spec);
          return (
            <li key={place} className="space-y-1.5 p-3">
              <div className="flex flex-wrap items-center gap-x-2">
                <span className="font-medium wrap-anywhere">{spec.id}</span>
                <span className="min-w-40 flex-1 text-muted">
                  <Sentence>{spec.title}</Sentence>
                </span>
                <RiskLabel risk={spec.risk} />
                <Badge tone={card ? "neutral" : "bad"}>{card?.name ?? "No agent can take it"}</Badge>
              </div>
              {spec.description && (
                <p>
                  <Sentence>{spec.description}</Sentence>
                </p>
              )}
              <UnitTerms spec={spec} />
            </li>
          );
        })}
      </ol>
      <PlanRisks risks={plan.risks} />
    </div>
  );
}

function traitsOf({ model, capabilities, languages, specialties, constraints }: Card): string {
  const skills = [...capabilities, ...languages, ...specialties].map((skill) => (skill === "*" ? "anything" : skill));
  return [[...new Set(skills)].join(", "), constraints.join(", "), model].filter(Boolean).join(" · ");
}

export function PlannedTeam({ specs, team }: { specs: UnitSpec[]; team: Team }): ReactNode {
  return (
    <>
      <p className="text-muted">
        Up to {count(team.max_agents, "agent")} at once. {POLICIES[team.conflicts]}
      </p>
      <ul aria-label="Team" className="card divide-y">
        {team.agents.map((card) => {
          const units = specs.filter((spec) => cardOf(team, spec) === card).map(({ id }) => id);
          return (
            <li key={card.name} className="px-3 py-2 wrap-anywhere">
              <p className={`flex justify-between gap-4 ${units.length > 0 ? "" : "text-faint"}`}>
                <span className="max-w-1/2 shrink-0 font-medium">{card.name}</span>
                <span className="text-right">{units.length > 0 ? `Takes ${units.join(", ")}` : "No unit"}</span>
              </p>
              <p className="text-xs text-faint">{traitsOf(card)}</p>
            </li>
          );
        })}
      </ul>
    </>
  );
}
