import type { SkillBuild } from "@proofloop/engine/protocol";
import { Circle, CircleCheck, CircleDashed, CircleDot, CircleX, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "../client/rest.ts";
import { useWorkbench } from "../task/workbench-context.ts";
import { IconButton } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Badge, Spinner } from "../ui/state.tsx";
import { type BuildProps, buildPath } from "./use-build.ts";

type Step = SkillBuild["steps"][number];

function markOf({ status }: Step, { wait, ended }: BuildProps["state"]): ReactNode {
  if (status === "done") return <CircleCheck role="img" aria-label="Done" className="text-good" />;
  if (status !== "current")
    return status === "stale" ? <CircleDashed className="text-waiting" /> : <Circle className="text-faint" />;
  if (ended) return <CircleX role="img" aria-label="Stopped" className="text-bad" />;
  return wait ? <CircleDot className="text-waiting" /> : <Spinner className="text-running" />;
}

export function Stepper({ state, build: { steps } }: BuildProps): ReactNode {
  const { open } = useWorkbench();
  const goBack = ({ name }: Step): Promise<void> =>
    send("POST", buildPath(state, "/back"), { step: name }).then(() => open(null));
  return (
    <ol aria-label="Steps">
      {steps.map((step) => {
        const isHere = step.name === state.visit?.step;
        return (
          <li
            key={step.name}
            aria-current={isHere ? "step" : undefined}
            className="flex min-h-7 items-center gap-2 rounded-md pr-0.5 pl-2 text-muted aria-[current=step]:bg-hover aria-[current=step]:font-medium aria-[current=step]:text-ink"
          >
            {markOf(step, state)}
            {isHere ? (
              <button type="button" className="min-h-7 flex-1 text-left" onClick={() => open(null)}>
                {step.label}
              </button>
            ) : (
              <span className="flex-1">{step.label}</span>
            )}
            {step.status === "stale" && <Badge tone="waiting">Stale</Badge>}
            {(step.status === "done" || (isHere && state.ended)) && (
              <Confirm
                title={`Go back to “${step.label}”?`}
                consequence="It is done again, and so are the steps after it, which are stale until then. A question that is asked again in the same words keeps its answer."
                action="Go back"
                look="primary"
                onConfirm={() => goBack(step)}
              >
                <IconButton label={`Go back to ${step.label}`}>
                  <Undo2 />
                </IconButton>
              </Confirm>
            )}
          </li>
        );
      })}
    </ol>
  );
}
