import type { RunState } from "@proofloop/engine/core";
import { MessageSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count } from "../../client/format.ts";
import { useCommands } from "../../shell/commands.ts";
import { Button } from "../../ui/button.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { useWrittenComments } from "./comments.ts";
import { RequestDialog } from "./request-dialog.tsx";

/** For the approval card. */
export function RequestChanges({ state }: { state: RunState }): ReactNode {
  const { focusComposer } = useWorkbench();
  const [isOpen, setOpen] = useState(false);
  const { length } = useWrittenComments(state.id);
  if (length === 0) return <Button onClick={focusComposer}>Request changes</Button>;
  return (
    <RequestDialog state={state} isOpen={isOpen} setOpen={setOpen}>
      <Button aria-label={`Request changes, ${count(length, "comment")}`}>
        Request changes
        <span className="min-w-4 rounded-full bg-ink px-1 text-[11px] leading-4 text-canvas">{length}</span>
      </Button>
    </RequestDialog>
  );
}

/** For the review pane, which is there whatever the task is doing. */
export function SendComments({ state }: { state: RunState }): ReactNode {
  const { focusComposer } = useWorkbench();
  const [isOpen, setOpen] = useState(false);
  const { length } = useWrittenComments(state.id);
  const run = (): void => (length === 0 ? focusComposer() : setOpen(true));
  useCommands([{ title: "Request changes", group: "Review", keys: "g", run }]);
  if (length === 0 && isOpen) setOpen(false);
  if (length === 0) return null;
  return (
    <div className="shrink-0 border-t p-2 max-wide:p-1">
      <RequestDialog state={state} isOpen={isOpen} setOpen={setOpen}>
        <Button className="w-full max-wide:h-7!">
          <MessageSquare />
          Send {count(length, "comment")}…
        </Button>
      </RequestDialog>
    </div>
  );
}
