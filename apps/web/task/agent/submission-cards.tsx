import type { CheckedClaim, Checkpoint, Plan, Review, Work } from "@proofloop/engine/protocol";
import { Eye, ListChecks, PackageCheck, SearchCheck } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import { FileLink } from "../file-link.tsx";
import { PlanSteps, planFigures } from "../plan-steps.tsx";
import { Bullets, Card, Tick } from "./card.tsx";

interface PlanCardProps {
  plan: Plan;
  files: Checkpoint;
  isCurrent: boolean;
  hasUnits: boolean;
}

export function PlanCard({ plan, files, isCurrent, hasUnits }: PlanCardProps): ReactNode {
  return (
    <Card
      icon={<ListChecks />}
      title={isCurrent ? "Plan" : "Earlier plan"}
      aside={planFigures(plan, hasUnits)}
      startsOpen={isCurrent}
    >
      <PlanSteps plan={plan} files={files} />
    </Card>
  );
}

export function WorkCard({ work }: { work: Work }): ReactNode {
  return (
    <Card icon={<PackageCheck />} title="Work handed in" aside={count(work.claims.length, "claim")} startsOpen>
      <Markdown>{work.summary}</Markdown>
      <Bullets title="The agent claims" items={work.claims} />
      <Bullets title="Learned, for later tasks" items={work.learned ?? []} />
    </Card>
  );
}

export function ReportCard({ text }: { text: string }): ReactNode {
  return (
    <Card icon={<PackageCheck />} title="Handed in" aside={null} startsOpen>
      <Markdown>{text}</Markdown>
    </Card>
  );
}

export function ReviewCard({
  review,
  files,
  isAdvice,
}: {
  review: Review;
  files: Checkpoint;
  isAdvice: boolean;
}): ReactNode {
  const { approved, issues, suggestions } = review;
  const notes = issues.length + suggestions.length;
  return (
    <Card
      icon={<Eye />}
      title={isAdvice ? "Advice" : approved ? "The reviewer approves" : "The reviewer asks for changes"}
      aside={notes > 0 && count(notes, "note")}
      startsOpen={isAdvice || !approved || issues.length > 0}
    >
      {[...issues.entries()].map(([place, { path, line, severity, message }]) => (
        <div key={place}>
          <div className="flex items-center gap-2">
            {path && <FileLink path={path} line={line} isChanged={files.has(path)} />}
            {severity && <Badge>{severity.slice(0, 20)}</Badge>}
          </div>
          <Sentence>{message}</Sentence>
        </div>
      ))}
      <Bullets title="Suggestions" items={suggestions} />
      {notes === 0 && <p className="text-muted">It left no notes.</p>}
    </Card>
  );
}

export function ClaimsCard({ claims }: { claims: CheckedClaim[] }): ReactNode {
  const confirmed = claims.filter(({ verified }) => verified).length;
  return (
    <Card
      icon={<SearchCheck />}
      title="Claims checked"
      aside={`${confirmed} of ${claims.length} confirmed`}
      startsOpen={confirmed < claims.length}
    >
      {[...claims.entries()].map(([place, { claim, verified, evidence }]) => (
        <div key={place} className="flex gap-2">
          <Tick holds={verified} label={verified ? "Confirmed" : "Not confirmed"} />
          <div className="min-w-0">
            <Sentence>{claim}</Sentence>
            <p className="text-xs text-muted">
              <Sentence>{evidence}</Sentence>
            </p>
          </div>
        </div>
      ))}
      {claims.length === 0 && <p className="text-muted">There were no claims to check.</p>}
    </Card>
  );
}
