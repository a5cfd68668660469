import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { client } from "../../client/api.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { Rejection } from "./rejection.tsx";

interface DecisionProps {
  answer: { id: string; waitingId: string };
  labels: { approve: string; revise?: string; reject: string; confirm: string };
  /** In place of the plain approval, for one that has more to send. */
  approval?: { mutate(): void; isPending: boolean; isSuccess: boolean; error: { message: string } | null };
}

export function Decision({ answer, labels, approval }: DecisionProps): ReactNode {
  const { focusComposer } = useWorkbench();
  const [isRejecting, setRejecting] = useState(false);
  const plain = useMutation({ mutationFn: () => client.approve.mutate(answer) });
  const approve = approval ?? plain;
  if (isRejecting) return <Rejection answer={answer} action={labels.confirm} onBack={() => setRejecting(false)} />;
  return (
    <>
      <ErrorNote error={approve.error} />
      <div className="mt-0.5 flex flex-wrap gap-1.5">
        <Button look="primary" busy={approve.isPending || approve.isSuccess} onClick={() => approve.mutate()}>
          {labels.approve}
        </Button>
        {labels.revise && <Button onClick={focusComposer}>{labels.revise}</Button>}
        <Button
          look={labels.revise ? "quiet" : "plain"}
          className={labels.revise && "ml-auto px-1.5!"}
          onClick={() => setRejecting(true)}
        >
          {labels.reject}
        </Button>
      </div>
    </>
  );
}
