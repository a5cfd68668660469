import type { RunState } from "@proofloop/engine/core";
import { ListChecks, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useCommands } from "../../shell/commands.ts";
import { Button } from "../../ui/button.tsx";
import { Decision } from "../needs/decision.tsx";
import { NeedCard } from "../needs/need-card.tsx";
import { hasUnits, planFigures } from "../plan-steps.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { usePlanEditing } from "./plan-draft.ts";

/** The plan's editor is in another pane, which may take a few frames to appear. */
function focusSummary(framesLeft = 60): void {
  const [summary] = document.getElementsByName("plan-summary");
  if (summary) summary.focus();
  else if (framesLeft > 0) requestAnimationFrame(() => focusSummary(framesLeft - 1));
}

export function PlanNeed({ state, waitingId }: { state: RunState; waitingId: string }): ReactNode {
  const { open } = useWorkbench();
  const { isEdited, begin, approval } = usePlanEditing(state);
  const edit = (): void => {
    begin();
    open(null);
    focusSummary();
  };
  useCommands([
    { title: "Edit the plan", group: "Task", keys: "shift+e", run: edit },
    { title: "Approve the plan", group: "Task", run: () => approval.mutate() },
  ]);
  return (
    <NeedCard icon={<ListChecks />} title="The plan needs your approval">
      <p className="text-muted">
        {isEdited ? "You have edited it." : state.plan && planFigures(state.plan, hasUnits(state))}
        {state.prepared?.team && (
          <>
            {" "}
            <button type="button" className="link ml-1 text-ink wide:hidden" onClick={() => open(null)}>
              See the units and the team
            </button>
          </>
        )}
      </p>
      <Decision
        answer={{ id: state.id, waitingId }}
        approval={approval}
        labels={{
          approve: isEdited ? "Approve edited plan" : "Approve plan",
          revise: "Ask for changes",
          reject: "Reject",
          confirm: "Reject and cancel",
        }}
      />
      <Button look="quiet" aria-label="Edit the plan" className="absolute top-2 right-3 px-1.5!" onClick={edit}>
        <Pencil />
        Edit
      </Button>
    </NeedCard>
  );
}
