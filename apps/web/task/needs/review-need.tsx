import { currentProof, type RunState } from "@proofloop/engine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { api } from "../../client/api.ts";
import { count } from "../../client/format.ts";
import { useCommands } from "../../shell/commands.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNote, VerdictBadge } from "../../ui/state.tsx";
import { useWrittenComments } from "../review/comments.ts";
import { RequestChanges } from "../review/request-changes.tsx";
import { useEntries } from "../review/use-entries.ts";
import { DeliveryOptions } from "./delivery-options.tsx";
import { MovedBase } from "./moved-base.tsx";
import { NeedCard } from "./need-card.tsx";
import { Rejection } from "./rejection.tsx";
import { standingOf } from "./review-standing.tsx";
import { type Choosing, useDeliveryChoice } from "./use-delivery-choice.ts";

function approvalLabel({ way, offer }: Choosing): string {
  return way === offer?.as ? "Approve and deliver" : `Approve as a ${way?.replace("_", " ")}`;
}

export function ReviewNeed({ state, waitingId }: { state: RunState; waitingId: string }): ReactNode {
  const { id } = state;
  const choosing = useDeliveryChoice(state);
  const { choice } = choosing;
  const changed = useEntries(id, state.files).all.length;
  const unsent = useWrittenComments(id).length;
  const [isRejecting, setRejecting] = useState(false);
  const approveButton = useRef<HTMLButtonElement>(null);
  const approval = useMutation(api.approve.mutationOptions());
  const isBusy = approval.isPending || approval.isSuccess;
  const verdict = currentProof(state)?.verdict;
  const fails = verdict === "failed";
  // The fixed change comes back for review, so there is nothing to choose yet, unless the choice is in the way.
  const showsOptions = !fails || !state.options.review || !choice;
  const label = fails ? "Approve for fixing" : approvalLabel(choosing);

  function approve(): void {
    if (choice && !isBusy) approval.mutate({ id, waitingId, delivery: choice });
  }
  useCommands([
    // The key only leads to the button, so that no stray press delivers anything.
    { title: "Go to the approval", group: "Task", keys: "shift+a", run: () => approveButton.current?.focus() },
    ...(choice ? [{ title: label, group: "Task", run: approve } as const] : []),
    { title: "Reject the change…", group: "Task", run: () => setRejecting(true) },
  ]);

  const { text, ...look } = standingOf(state, choosing, changed);
  return (
    <NeedCard {...look} badge={verdict && !fails && <VerdictBadge verdict={verdict} />}>
      {text}
      {isRejecting ? (
        <Rejection answer={{ id, waitingId }} action="Reject and cancel" onBack={() => setRejecting(false)} />
      ) : (
        <>
          <MovedBase state={state} />
          {showsOptions && <DeliveryOptions state={state} choosing={choosing} onApprove={approve} />}
          {unsent > 0 && (
            <p className="text-xs text-waiting">
              You have {count(unsent, "unsent comment")}. Only a request for changes reaches the agent.
            </p>
          )}
          <ErrorNote error={approval.error} />
          <div className="mt-0.5 flex flex-wrap gap-1.5">
            <Button
              ref={approveButton}
              look={fails ? "plain" : "primary"}
              busy={isBusy}
              disabled={!choice}
              onClick={approve}
            >
              {label}
            </Button>
            <RequestChanges state={state} />
            <Button look="quiet" className="ml-auto px-1.5!" onClick={() => setRejecting(true)}>
              Reject
            </Button>
          </div>
        </>
      )}
    </NeedCard>
  );
}
