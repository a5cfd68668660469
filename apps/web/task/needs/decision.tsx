import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, client } from "../../client/api.ts";
import { textOf } from "../../client/form-values.ts";
import { Button } from "../../ui/button.tsx";
import { Form, TextField } from "../../ui/field.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";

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
  const reject = useMutation(api.reject.mutationOptions());
  if (isRejecting) {
    return (
      <Form
        className="flex flex-col gap-2"
        onSend={(form) => reject.mutate({ ...answer, reason: textOf(form, "reason") })}
      >
        <TextField label="Reason" name="reason" placeholder="Optional" autoFocus />
        <ErrorNote error={reject.error} />
        <div className="flex gap-2">
          <Button type="submit" look="danger" busy={reject.isPending || reject.isSuccess}>
            {labels.confirm}
          </Button>
          <Button look="quiet" onClick={() => setRejecting(false)}>
            Back
          </Button>
        </div>
      </Form>
    );
  }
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
