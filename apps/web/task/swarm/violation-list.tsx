import type { RunState } from "@proofloop/engine/core";
import type { Violation } from "@proofloop/engine/protocol";
import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { formatTime } from "../../client/format.ts";
import { Placeholder } from "../../ui/placeholder.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import { type LoggedViolation, stillHolds } from "../log/violations.ts";
import { UnitLink } from "./unit-link.tsx";

const SEVERITIES = {
  hard: { tone: "bad", now: "Blocks", past: "Blocked earlier" },
  soft: { tone: "waiting", now: "Warns", past: "Warned earlier" },
} as const;

interface ViolationViewProps {
  violation: Violation;
  isPast?: boolean;
  children?: ReactNode;
}

export function ViolationView({ violation, isPast = false, children }: ViolationViewProps): ReactNode {
  const { protocol, constraint, severity, message } = violation;
  const { tone, now, past } = SEVERITIES[severity];
  return (
    <div>
      <div className="flex min-h-6 flex-wrap items-center gap-x-1.5 text-xs text-muted">
        <Badge tone={isPast ? "neutral" : tone}>{isPast ? past : now}</Badge>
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
  state: RunState;
}

export function ViolationList({ violations, state }: ViolationListProps): ReactNode {
  if (violations.length === 0) {
    const protocols = state.prepared?.protocols?.map(({ name }) => name) ?? [];
    return (
      <Placeholder icon={<Scale />} title="No violations">
        {protocols.length > 0 ? `In force: ${protocols.join(", ")}.` : "No protocol is in force for this task."}
      </Placeholder>
    );
  }
  return (
    <ul aria-label="Violations" className="divide-y">
      {violations.map((logged) => (
        <li key={logged.key} className="px-3 py-2">
          <ViolationView violation={logged.violation} isPast={!stillHolds(logged, state)}>
            in {logged.unit === null ? "the whole change" : <UnitLink id={logged.unit} />}
            <span className="ml-auto text-faint">{formatTime(logged.at)}</span>
          </ViolationView>
        </li>
      ))}
    </ul>
  );
}
