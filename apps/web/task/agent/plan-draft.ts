import type { RunState } from "@proofloop/engine/core";
import { type PlanSubmission, Risk } from "@proofloop/engine/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { z } from "zod";
import { client } from "../../client/api.ts";
import { useDraft } from "../../client/drafts.ts";

/** `files` are one to a line. `origin` is the step's place in the planner's plan, and `key` follows it as it moves. */
const StepDraft = z.object({
  key: z.number(),
  origin: z.number().nullable(),
  title: z.string(),
  files: z.string(),
  risk: Risk,
});
export type StepDraft = z.infer<typeof StepDraft>;

const PlanDraft = z.object({ waitingId: z.string(), summary: z.string(), steps: z.array(StepDraft) });
export type PlanDraft = z.infer<typeof PlanDraft>;

function draftOf({ summary, steps }: PlanSubmission, waitingId: string): PlanDraft {
  return {
    waitingId,
    summary,
    steps: steps.map(({ title, files, risk }, key) => ({ key, origin: key, title, files: files.join("\n"), risk })),
  };
}

function planOf(draft: PlanDraft, planned: PlanSubmission): PlanSubmission {
  const blank = draft.steps.findIndex(({ title }) => title.trim() === "");
  if (blank >= 0) throw new Error(`Step ${blank + 1} is empty. Say what it does, or remove it.`);
  const steps: PlanSubmission["steps"] = [];
  for (const { origin, title, files, risk } of draft.steps) {
    const { id, dependsOn } = (origin === null ? undefined : planned.steps[origin]) ?? {};
    const paths = files.split("\n").map((path) => path.trim());
    // The person's order outranks the planner's.
    const earlier = dependsOn?.filter((other) => steps.some((step) => step.id === other));
    steps.push({ title: title.trim(), files: paths.filter(Boolean), risk, id, dependsOn: earlier });
  }
  return { summary: draft.summary, steps, risks: planned.risks };
}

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

export function usePlanEditing({ id, plan, wait }: RunState): PlanEditing {
  const [stored, changeStored] = useDraft(`draft:${id}:plan`, PlanDraft);
  const original = plan && wait?.kind === "plan" ? draftOf(plan, wait.id) : null;
  const draft = original && stored?.waitingId === original.waitingId ? stored : null;
  const isEdited = draft !== null && JSON.stringify(draft) !== JSON.stringify(original);
  const discard = (): void => changeStored(() => null);
  const approval = useMutation({
    async mutationFn() {
      const edited = isEdited && plan ? planOf(draft, plan) : undefined;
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
