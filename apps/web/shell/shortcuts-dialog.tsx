import { type ReactNode, useState } from "react";
import { Dialog } from "../ui/dialog.tsx";
import { Keys } from "../ui/keys.tsx";
import { GROUPS, offeredCommands } from "./commands.ts";

/** Keys that belong to text boxes, and so are no commands. */
const WHILE_TYPING = [
  { title: "Send a form", group: "While typing", keys: "mod+enter" },
  { title: "Leave the message box", group: "While typing", keys: "escape" },
];

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  const [shortcuts] = useState(() => [
    ...offeredCommands().flatMap(({ title, group, keys }) => (keys ? [{ title, group, keys }] : [])),
    ...WHILE_TYPING,
  ]);
  const groups = [...GROUPS, "While typing"].filter((name) => shortcuts.some(({ group }) => group === name));
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="Those of this page. Single keys work while you are not typing."
      isWide
      onClose={onClose}
    >
      <div className="gap-8 wide:columns-2">
        {groups.map((name) => (
          <section key={name} className="break-inside-avoid pb-3">
            <h3 className="caption border-b pb-1">{name}</h3>
            <dl className="mt-2 space-y-1.5">
              {shortcuts
                .filter(({ group }) => group === name)
                .map(({ title, keys }) => (
                  <div key={`${title} ${keys}`} className="flex items-center justify-between gap-3">
                    <dt>{title}</dt>
                    <dd>
                      <Keys keys={keys} />
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
