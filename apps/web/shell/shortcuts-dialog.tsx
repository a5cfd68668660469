import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import type { ReactNode } from "react";
import { IconButton } from "../ui/button.tsx";

const SHORTCUTS: [action: string, ...keys: string[]][] = [
  ["New task", "N"],
  ["History", "H"],
  ["Batches", "B"],
  ["Send a form", "Ctrl or ⌘", "Enter"],
  ["Go to what the task needs from you", "A"],
  ["Write to the agent", "M"],
  ["Next and previous file", "J", "K"],
  ["Show the task and its plan", "T"],
  ["Show or hide the changes", "C"],
  ["Show or hide the output", "O"],
  ["Leave the message box", "Esc"],
];

export function ShortcutsDialog(props: { open: boolean; onOpenChange(open: boolean): void }): ReactNode {
  return (
    <Dialog.Root {...props}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content className="card fixed top-1/5 left-1/2 z-50 w-96 max-w-[calc(100vw-2rem)] -translate-x-1/2 p-4 shadow-2xl">
          <div className="flex items-center justify-between">
            <Dialog.Title className="text-base font-semibold">Keyboard shortcuts</Dialog.Title>
            <Dialog.Close asChild>
              <IconButton label="Close">
                <X />
              </IconButton>
            </Dialog.Close>
          </div>
          <Dialog.Description className="text-muted">Single keys work while you are not typing.</Dialog.Description>
          <dl className="mt-3 space-y-2">
            {SHORTCUTS.map(([action, ...keys]) => (
              <div key={action} className="flex items-center justify-between">
                <dt>{action}</dt>
                <dd className="flex gap-1">
                  {keys.map((key) => (
                    <kbd key={key} className="min-w-5 rounded-sm border border-edge px-1 text-center font-sans text-xs">
                      {key}
                    </kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
