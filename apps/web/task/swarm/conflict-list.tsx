import type { Conflict, ConflictPolicy, ConflictRecord } from "@proofloop/engine/protocol";
import { GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { formatTime } from "../../client/format.ts";
import { Placeholder } from "../../ui/placeholder.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import { UnitLink } from "./unit-link.tsx";

const KINDS: Record<Conflict["kind"], string> = { file: "file", interface: "interface", dependency: "package" };

const POLICIES: Record<ConflictPolicy, string> = {
  first_writer_wins: "The first writer wins",
  merge_required: "Given to a merge agent",
  escalate: "Escalated",
};

function ConflictView({ conflict }: { conflict: ConflictRecord }): ReactNode {
  const { kind, subject, detail, unit, others, at, policy, resolution, settled } = conflict;
  return (
    <li className="space-y-1 px-3 py-2">
      <div className="flex min-h-6 flex-wrap items-center gap-x-1.5 text-xs text-muted">
        <Badge tone={settled ? "good" : "waiting"}>{settled ? "Settled" : "Open"}</Badge>
        <UnitLink id={unit} />
        {others.length > 0 && "against"}
        {others.map((other) => (
          <UnitLink key={other} id={other} />
        ))}
        over the {KINDS[kind]} <code className="text-ink wrap-anywhere">{subject}</code>
        <span className="ml-auto text-faint">{formatTime(at)}</span>
      </div>
      <p className="text-muted">
        <Sentence>{detail}</Sentence>
      </p>
      <div className="border-l-2 border-edge pl-2.5">
        <p className="text-xs text-faint">
          {POLICIES[policy]}. {resolution ? `The ${resolution.by} decided:` : "Not decided yet."}
        </p>
        {resolution && <Sentence>{resolution.text}</Sentence>}
      </div>
    </li>
  );
}

export function ConflictList({ conflicts }: { conflicts: ConflictRecord[] }): ReactNode {
  if (conflicts.length === 0) {
    return (
      <Placeholder icon={<GitMerge />} title="No conflicts">
        No two units have clashed over a file, an interface or a package's version.
      </Placeholder>
    );
  }
  return (
    <ul aria-label="Conflicts" className="divide-y">
      {[...conflicts.entries()].map(([place, conflict]) => (
        <ConflictView key={place} conflict={conflict} />
      ))}
    </ul>
  );
}
