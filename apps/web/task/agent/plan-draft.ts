import { type RunState, specsOf } from "@proofloop/engine/core";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { client } from "../../client/api.ts";
import { useDraft } from "../../client/drafts.ts";
import { hasUnits } from "../plan-steps.tsx";
import { draftOf, PlanDraft, planOf } from "./plan-form.ts";

interface PlanEditing {
  /** Null unless the plan that waits for approval is being edited. */
  draft: PlanDraft | null;
  isEdited: boolean;
  begin(): void;
  change(change: Partial<PlanDraft>): void;
  discard(): void;
  /** Approves the plan as it has been edited, if it has. */
  approval: UseMutationResult<void, Error, void>;
}

export function usePlanEditing(state: RunState): PlanEditing {
  const { id, wait, options } = state;
  const ofUnits = hasUnits(state);
  // A unit with no id of its own is named by its place, and must keep that name when it is moved.
  const plan = state.plan && ofUnits ? { ...state.plan, steps: specsOf(state.plan, options) } : state.plan;
  const [stored, changeStored] = useDraft(`draft:${id}:plan`, PlanDraft);
  const original = plan && wait?.kind === "plan" ? draftOf(plan, wait.id, ofUnits) : null;
  const draft = original && stored?.waitingId === original.waitingId ? stored : null;
  const isEdited = draft !== null && JSON.stringify(draft) !== JSON.stringify(original);
  const discard = (): void => changeStored(() => null);
  const approval = useMutation({
    async mutationFn() {
      const edited = isEdited && plan ? planOf(draft, plan, ofUnits) : undefined;
      await client.approve.mutate({ id, waitingId: wait?.id, plan: edited });
      discard();
    },
  });
  return {
    draft,
    isEdited,
    begin: () => changeStored(() => draft ?? original),
    change: (change) => changeStored((now) => now && { ...now, ...change }),
    discard,
    approval,
  };
}
