import { useMutation } from "@tanstack/react-query";
import { AlertDialog } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "./button.tsx";
import { SCRIM, stayWhileComposing } from "./dialog.tsx";
import { Form } from "./field.tsx";
import { ErrorNote } from "./state.tsx";

interface ConfirmProps {
  /** The button that asks. */
  children: ReactElement;
  title: string;
  consequence: string;
  fields?: ReactNode;
  /** The words on the button that does it. */
  action: string;
  look?: "danger" | "primary";
  onConfirm(values: FormData): Promise<unknown>;
}

/** Asks before a deed that can't be taken back, and stays open to say why if it fails. */
export function Confirm({
  children,
  title,
  consequence,
  fields,
  action,
  look = "danger",
  onConfirm,
}: ConfirmProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const deed = useMutation({
    mutationFn: async (values: FormData) => onConfirm(values),
    onSuccess: () => setOpen(false),
  });
  return (
    <AlertDialog.Root
      open={isOpen}
      onOpenChange={(opens) => {
        setOpen(opens);
        if (!deed.isPending) deed.reset();
      }}
    >
      <AlertDialog.Trigger asChild>{children}</AlertDialog.Trigger>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className={SCRIM} />
        <AlertDialog.Content
          onEscapeKeyDown={stayWhileComposing}
          className="card fixed top-1/8 left-1/2 z-50 max-h-4/5 w-104 max-w-[calc(100vw-2rem)] -translate-x-1/2 overflow-y-auto p-4 shadow-2xl wrap-anywhere"
        >
          <Form className="flex flex-col gap-3" onSend={deed.mutate}>
            <div className="space-y-1">
              <AlertDialog.Title className="text-base font-semibold">{title}</AlertDialog.Title>
              <AlertDialog.Description className="text-muted">{consequence}</AlertDialog.Description>
            </div>
            {fields}
            <ErrorNote error={deed.error} />
            <div className="flex justify-end gap-2">
              <AlertDialog.Cancel asChild>
                <Button look="quiet">Back</Button>
              </AlertDialog.Cancel>
              <Button type="submit" look={look} busy={deed.isPending}>
                {action}
              </Button>
            </div>
          </Form>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
