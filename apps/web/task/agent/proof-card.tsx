import { isProvingAgain, type RunState } from "@proofloop/engine/core";
import type { Proof, Verdict } from "@proofloop/engine/protocol";
import { type LucideIcon, Shield, ShieldAlert, ShieldCheck, ShieldQuestion, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import { capitalize, count } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge, Spinner, TEXT_TONES, VERDICT_TONES, VerdictBadge } from "../../ui/state.tsx";
import { Findings } from "../evidence/findings.tsx";
import { HunkSummary } from "../evidence/hunk-summary.tsx";
import { PagesSummary } from "../evidence/pages.tsx";
import { isBlockedByProtocol } from "../evidence/protocol-block.ts";
import { TestsAndClaims } from "../evidence/tests-and-claims.tsx";
import { Card } from "./card.tsx";
import { ProofRuns, tally } from "./proof-runs.tsx";

const VERDICTS: Record<Verdict, { icon: LucideIcon; meaning: string }> = {
  proven: { icon: ShieldCheck, meaning: "The checks fail without this change, and pass with it." },
  passing: { icon: Shield, meaning: "The checks pass, so nothing that they cover is broken." },
  disputed: { icon: ShieldAlert, meaning: "The checks leave a question that only a person can settle." },
  failed: { icon: ShieldX, meaning: "A check fails with this change." },
  unchecked: { icon: ShieldQuestion, meaning: "There are no checks, so nothing was proved." },
};

function meaningOf(proof: Proof): string {
  if (!isBlockedByProtocol(proof)) return VERDICTS[proof.verdict].meaning;
  return `${proof.checks.length > 0 ? "The checks pass, but a" : "A"} protocol blocks this change.`;
}

function Evidence({ proof, children }: { proof: Proof; children?: ReactNode }): ReactNode {
  const commands = proof.checks.map(({ command }) => `\`${command}\``);
  const ran =
    commands.length > 0 ? `Proofloop ran ${new Intl.ListFormat("en").format(commands)} on a fresh copy. ` : "";
  return (
    <>
      <p>
        <Sentence>{ran + meaningOf(proof)}</Sentence>
      </p>
      <Findings proof={proof} />
      {children}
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
  /** With it, the card shows what is under way and can ask for more. */
  state?: RunState;
}

/** The latest proof, beside the decision that rests on it. */
export function ProofCard({ proof, isStale, failedBefore, state }: ProofCardProps): ReactNode {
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
      {state && isProvingAgain(state) ? (
        <p role="status" className="flex items-center gap-2 text-running">
          <Spinner />
          Proving again after your edit
        </p>
      ) : (
        isStale && (
          <p className="text-waiting">This proof no longer covers the present change. It runs again before delivery.</p>
        )
      )}
      <Evidence proof={proof}>
        {!isStale && <HunkSummary proof={proof} state={state} />}
        {proof.visual && <PagesSummary visual={proof.visual} />}
        <TestsAndClaims proof={proof} />
      </Evidence>
      {failedBefore > 0 && (
        <p className="flex items-center gap-1.5 text-xs text-muted">
          <ShieldX className="text-bad" />
          The proof sent back {count(failedBefore, "earlier attempt")}.
        </p>
      )}
    </section>
  );
}
