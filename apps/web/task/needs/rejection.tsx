import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../../client/api.ts";
import { textOf } from "../../client/form-values.ts";
import { Button } from "../../ui/button.tsx";
import { Form, TextField } from "../../ui/field.tsx";
import { ErrorNote } from "../../ui/state.tsx";

interface RejectionProps {
  answer: { id: string; waitingId: string };
  /** The words on the button that does it. */
  action: string;
  onBack(): void;
}

export function Rejection({ answer, action, onBack }: RejectionProps): ReactNode {
  const reject = useMutation(api.reject.mutationOptions());
  return (
    <Form
      className="flex flex-col gap-2"
      onSend={(form) => reject.mutate({ ...answer, reason: textOf(form, "reason") })}
    >
      <TextField label="Reason" name="reason" placeholder="Optional" autoFocus />
      <ErrorNote error={reject.error} />
      <div className="flex gap-2">
        <Button type="submit" look="danger" busy={reject.isPending || reject.isSuccess}>
          {action}
        </Button>
        <Button look="quiet" onClick={onBack}>
          Back
        </Button>
      </div>
    </Form>
  );
}
