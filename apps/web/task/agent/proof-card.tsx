import type { Finding, Proof, Verdict } from "@proofloop/engine/protocol";
import { type LucideIcon, Shield, ShieldAlert, ShieldCheck, ShieldQuestion, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import { capitalize, count } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge, TEXT_TONES, VERDICT_TONES, VerdictBadge } from "../../ui/state.tsx";
import { Card } from "./card.tsx";
import { ProofRuns, tally } from "./proof-runs.tsx";

const TESTS_NAMED = 5;

const VERDICTS: Record<Verdict, { icon: LucideIcon; meaning: string }> = {
  proven: { icon: ShieldCheck, meaning: "The checks fail without this change, and pass with it." },
  passing: { icon: Shield, meaning: "The checks pass, so nothing that they cover is broken." },
  disputed: { icon: ShieldAlert, meaning: "The checks leave a question that only a person can settle." },
  failed: { icon: ShieldX, meaning: "A check fails with this change." },
  unchecked: { icon: ShieldQuestion, meaning: "There are no checks, so nothing was proved." },
};

function FindingView({ finding: { message, tests } }: { finding: Finding }): ReactNode {
  return (
    <li className="text-muted">
      <Sentence>{message}</Sentence>
      <ul className="mt-1 border-l border-edge pl-2.5 text-xs wrap-anywhere empty:hidden">
        {[...new Set(tests.slice(0, TESTS_NAMED))].map((test) => (
          <li key={test} className="font-mono">
            {test}
          </li>
        ))}
        {tests.length > TESTS_NAMED && <li className="text-faint">and {tests.length - TESTS_NAMED} more</li>}
      </ul>
    </li>
  );
}

function Evidence({ proof }: { proof: Proof }): ReactNode {
  return (
    <>
      <p>{VERDICTS[proof.verdict].meaning}</p>
      <ul aria-label="Findings" className="space-y-2 empty:hidden">
        {proof.findings.map((finding) => (
          <FindingView key={finding.message} finding={finding} />
        ))}
      </ul>
      <ProofRuns runs={proof.runs} />
    </>
  );
}

/** One proof in the transcript's past. Only one that sends the work back starts open. */
export function ProofAttempt({ proof, attempt }: { proof: Proof; attempt: number }): ReactNode {
  const { icon: Icon } = VERDICTS[proof.verdict];
  return (
    <Card
      icon={<Icon />}
      title={`Proof, attempt ${attempt}`}
      aside={<VerdictBadge verdict={proof.verdict} />}
      startsOpen={proof.verdict === "failed"}
    >
      <Evidence proof={proof} />
    </Card>
  );
}

interface ProofCardProps {
  proof: Proof;
  isStale: boolean;
  /** How many proofs before this one failed. */
  failedBefore: number;
}

/** The latest proof, beside the decision that rests on it. */
export function ProofCard({ proof, isStale, failedBefore }: ProofCardProps): ReactNode {
  const { icon: Icon } = VERDICTS[proof.verdict];
  return (
    <section aria-label="Proof" className="card mt-4 flex flex-col gap-2.5 border-edge p-3">
      <div className="flex items-center gap-2">
        <h2
          className={`flex items-center gap-2 text-base font-semibold ${TEXT_TONES[isStale ? "neutral" : VERDICT_TONES[proof.verdict]]}`}
        >
          <Icon className="size-4!" />
          {capitalize(proof.verdict)}
        </h2>
        {isStale && <Badge tone="waiting">Out of date</Badge>}
        <span className="ml-auto text-xs text-faint">{proof.checks.length > 0 && tally(proof.checks)}</span>
      </div>
      {isStale && (
        <p className="text-waiting">This proof no longer covers the present change. It runs again before delivery.</p>
      )}
      <Evidence proof={proof} />
      {failedBefore > 0 && (
        <p className="flex items-center gap-1.5 text-xs text-muted">
          <ShieldX className="text-bad" />
          The proof sent back {count(failedBefore, "earlier attempt")}.
        </p>
      )}
    </section>
  );
}
