import type { RunState } from "@proofloop/engine/core";
import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Decision } from "./decision.tsx";
import { NeedCard } from "./need-card.tsx";

function doubtsOf({ proof, visit }: RunState): string[] {
  const doubts = [];
  if (proof?.verdict === "disputed") doubts.push(`The proof is disputed. ${proof.findings[0]?.message ?? ""}`);
  if (proof?.verdict === "unchecked") doubts.push("No check has run on this change.");
  if (visit?.from?.outcome === "rejected") doubts.push("The reviewer kept refusing this change. Its notes are above.");
  if (visit?.from?.outcome === "refuted")
    doubts.push("The verifier could not confirm every claim, attempt after attempt.");
  return doubts;
}

export function ReviewNeed({ state, waitingId }: { state: RunState; waitingId: string }): ReactNode {
  const doubts = doubtsOf(state);
  const { size } = state.files;
  return (
    <NeedCard icon={<Eye />} title={doubts.length > 0 ? "This change needs your judgement" : "Ready for your review"}>
      {doubts.map((doubt) => (
        <p key={doubt}>
          <Sentence>{doubt}</Sentence>
        </p>
      ))}
      <p className="text-muted">
        {size === 0 ? "No file has changed, so there will be no branch." : `${count(size, "file")} changed. `}
        {size > 0 && (state.options.repo ? "Approving puts the change on a new branch." : "You get them as a patch.")}
      </p>
      <Decision
        answer={{ id: state.id, waitingId }}
        labels={{
          approve: "Approve and deliver",
          revise: "Request changes",
          reject: "Reject",
          confirm: "Reject and cancel",
        }}
      />
    </NeedCard>
  );
}
