import { hunkSeconds, type RunState } from "@proofloop/engine/core";
import { awaitsTrial, HunkSeconds, type HunkTrial, hunkPlace, type Proof } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../../client/api.ts";
import { count } from "../../client/format.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNote } from "../../ui/state.tsx";

/** A trial runs the checks up to three times, so this leaves room for several however slow they are. */
const RUNS_IN_BUDGET = 20;
const LEAST_MINUTES = 5;

function budgetMinutes({ checks }: Proof): number {
  const runMs = checks.reduce((sum, { durationMs }) => sum + durationMs, 0);
  const minutes = Math.max(LEAST_MINUTES, Math.ceil((runMs * RUNS_IN_BUDGET) / 60_000));
  return Math.min(minutes, (HunkSeconds.maxValue ?? 0) / 60);
}

/** The person's own message, which shows in the transcript as any other does. */
function requestForTests(unnoticed: HunkTrial[]): string {
  return [
    "No test fails when one of these hunks is taken out:",
    ...unnoticed.map((trial) => `- ${hunkPlace(trial)}`),
    "Add tests that fail without them and pass with them. If one is not needed, remove it. If a test can't see it, say why.",
  ].join("\n");
}

export function HunkActions({ state, proof }: { state: RunState; proof: Proof }): ReactNode {
  const tryHunks = useMutation(api.tryHunks.mutationOptions());
  const message = useMutation(api.message.mutationOptions());
  const trials = proof.hunks?.trials ?? [];
  const unnoticed = trials.filter(({ outcome }) => outcome === "unnoticed");
  const left = trials.filter(awaitsTrial).length;
  const canTry = hunkSeconds(state) === 0 && (!proof.hunks || left > 0);
  const minutes = budgetMinutes(proof);
  return (
    <div className="flex flex-wrap gap-1.5 px-2 pt-1 pb-2 empty:hidden">
      {unnoticed.length > 0 && (
        <Button
          busy={message.isPending}
          onClick={() => message.mutate({ id: state.id, waitingId: state.wait?.id, text: requestForTests(unnoticed) })}
        >
          Ask for the missing tests
        </Button>
      )}
      {canTry && (
        <Button
          busy={tryHunks.isPending}
          title={`Takes at most ${minutes} minutes, and no tokens`}
          onClick={() => tryHunks.mutate({ id: state.id, seconds: minutes * 60 })}
        >
          {left > 0 ? `Try ${count(left, "more hunk")}` : "Try each hunk"}
        </Button>
      )}
      <ErrorNote error={message.error ?? tryHunks.error} />
    </div>
  );
}
