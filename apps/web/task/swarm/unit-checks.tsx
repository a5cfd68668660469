import type { AgentStatus, Preflight, PreflightCheck, UnitCheck } from "@proofloop/engine/protocol";
import { Check, CircleDashed, Clock, FlaskConical, GitMerge, X } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import { Card } from "../agent/card.tsx";
import { CheckView, tally } from "../agent/proof-runs.tsx";
import { ROW } from "../agent/tool-card.tsx";
import { ViolationView } from "./violation-list.tsx";

const PREFLIGHT_LABELS: Record<PreflightCheck, string> = {
  valid: "The unit is valid",
  dependencies: "Its dependencies are done",
  locks: "Its locks are free",
  capabilities: "An agent can take it",
  resources: "There is room for it",
};

const STAGES: Record<UnitCheck["stage"], { title: string; icon: ReactNode }> = {
  own: { title: "Its own checks", icon: <FlaskConical /> },
  integration: { title: "With the merged units", icon: <GitMerge /> },
};

/** Only a rejection is a failure. Whatever else keeps a unit from starting passes with time. */
function PreflightMark({ passed, outcome }: { passed: boolean | undefined; outcome: Preflight["outcome"] }): ReactNode {
  if (passed === undefined) return <CircleDashed role="img" aria-label="Not checked yet" className="text-faint" />;
  if (passed) return <Check role="img" aria-label="Yes" className="text-good" />;
  if (outcome === "rejected") return <X role="img" aria-label="No" className="text-bad" />;
  return <Clock role="img" aria-label="Not yet" className="text-waiting" />;
}

function PreflightList({ preflight: { outcome, checks } }: { preflight: Preflight }): ReactNode {
  return (
    <ul aria-label="Pre-flight" className="space-y-0.5">
      {Object.entries(PREFLIGHT_LABELS).map(([name, label]) => {
        const check = checks.find((each) => each.name === name);
        return (
          <li key={name} className="flex gap-2 *:[svg]:mt-0.75">
            <PreflightMark passed={check?.passed} outcome={outcome} />
            <span className="min-w-0 wrap-anywhere">
              <span className={`mr-2 ${check ? "" : "text-faint"}`}>{label}</span>{" "}
              <span className="text-muted">{check?.detail}</span>
            </span>
          </li>
        );
      })}
    </ul>
  );
}

export function UnitCheckCard({ check }: { check: UnitCheck }): ReactNode {
  const { stage, passed, checks, faults, violations } = check;
  const aside = (
    <span className="flex items-center gap-2">
      <span className="max-sm:hidden">{checks.length > 0 && tally(checks)}</span>
      {violations.some(({ severity }) => severity === "soft") && <Badge tone="waiting">Warned</Badge>}
      <Badge tone={passed ? "good" : "bad"}>{passed ? "Passed" : "Sent back"}</Badge>
    </span>
  );
  const unexplained = faults.filter((fault) => !violations.some(({ message }) => fault.includes(message)));
  return (
    <Card {...STAGES[stage]} aside={aside} startsOpen={!passed}>
      {[...new Set(unexplained)].map((fault) => (
        <Sentence key={fault}>{fault}</Sentence>
      ))}
      {violations.map((violation) => (
        <ViolationView key={`${violation.protocol} ${violation.constraint}`} violation={violation} />
      ))}
      {checks.length > 0 && (
        <Disclosure
          className={ROW}
          summary={<span className="flex-1">{count(checks.length, "command")}, with the output</span>}
        >
          {[...checks.entries()].map(([place, result]) => (
            <CheckView key={place} check={result} />
          ))}
        </Disclosure>
      )}
      {passed && checks.some((result) => !result.passed) && (
        <p className="text-muted">What fails here fails on the base too, and is left to the full proof.</p>
      )}
      {checks.length === 0 && <p className="text-muted">No command was run.</p>}
    </Card>
  );
}

export function UnitChecks({ status: { preflight, checks } }: { status: AgentStatus }): ReactNode {
  return (
    <div className="space-y-4 p-3">
      <div className="space-y-1.5">
        <h3 className="caption">Pre-flight</h3>
        {preflight ? <PreflightList preflight={preflight} /> : <p className="text-muted">It has not run yet.</p>}
      </div>
      <div>
        <h3 className="caption">The latest checks</h3>
        {checks.map((check) => (
          <UnitCheckCard key={`${check.stage} ${check.checkpoint}`} check={check} />
        ))}
        {checks.length === 0 && <p className="mt-1.5 text-muted">They run when the agent hands in its work.</p>}
      </div>
    </div>
  );
}
