import { WORKING_FILES } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { useWorkbench } from "../task/workbench-context.ts";
import { Button } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { FormFrame } from "./form-frame.tsx";
import type { BuildProps } from "./use-build.ts";

export function Decisions({ state, build: { decisions, faults } }: BuildProps): ReactNode {
  const { focusComposer } = useWorkbench();
  const approve = useMutation(api.approve.mutationOptions());
  const footer = (
    <>
      <Button onClick={focusComposer}>Ask for changes</Button>
      <Button
        look="primary"
        disabled={faults.length > 0}
        busy={approve.isPending}
        onClick={() => approve.mutate({ id: state.id, waitingId: state.wait?.id })}
      >
        Confirm
      </Button>
    </>
  );
  const about = "The skill is written from these, and not from your answers. See that nothing is wrong or missing.";
  return (
    <FormFrame title="Decisions" path={WORKING_FILES.decisions} {...{ about, faults, footer }} error={approve.error}>
      {[...decisions.entries()].map(([place, { title, decision, from }]) => (
        <article key={place} className="card space-y-1 p-3 wrap-anywhere">
          <h3 className="flex flex-wrap items-baseline justify-between gap-x-3 font-medium">
            {title} <span className="caption">From {from}</span>
          </h3>
          <Markdown>{decision}</Markdown>
        </article>
      ))}
    </FormFrame>
  );
}
