import type { Violation } from "@proofloop/engine/protocol";
import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { formatTime } from "../../client/format.ts";
import { Placeholder } from "../../ui/placeholder.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import type { LoggedViolation } from "../log/violations.ts";
import { UnitLink } from "./unit-link.tsx";

export function ViolationView({ violation, children }: { violation: Violation; children?: ReactNode }): ReactNode {
  const { protocol, constraint, severity, message } = violation;
  return (
    <div>
      <div className="flex min-h-6 flex-wrap items-center gap-x-1.5 text-xs text-muted">
        <Badge tone={severity === "hard" ? "bad" : "waiting"}>{severity === "hard" ? "Blocks" : "Warns"}</Badge>
        <code className="text-ink wrap-anywhere">
          {protocol}: {constraint}
        </code>
        {children}
      </div>
      <p className="text-muted">
        <Sentence>{message}</Sentence>
      </p>
    </div>
  );
}

interface ViolationListProps {
  violations: readonly LoggedViolation[];
  /** The names of those in force. */
  protocols: string[];
}

export function ViolationList({ violations, protocols }: ViolationListProps): ReactNode {
  if (violations.length === 0) {
    return (
      <Placeholder icon={<Scale />} title="No violations">
        {protocols.length > 0 ? `In force: ${protocols.join(", ")}.` : "No protocol is in force for this task."}
      </Placeholder>
    );
  }
  return (
    <ul aria-label="Violations" className="divide-y">
      {violations.map((violation) => (
        <li key={violation.key} className="px-3 py-2">
          <ViolationView violation={violation}>
            in {violation.unit === null ? "the whole change" : <UnitLink id={violation.unit} />}
            <span className="ml-auto text-faint">{formatTime(violation.at)}</span>
          </ViolationView>
        </li>
      ))}
    </ul>
  );
}
