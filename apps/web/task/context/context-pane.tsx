import type { FileFault } from "@proofloop/engine/protocol";
import { memo, type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Faults } from "../../ui/fault.tsx";
import type { ConversationMark } from "../log/conversations.ts";
import { SidePane } from "../side-pane.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { ConversationView } from "./conversation-view.tsx";
import { TaskSkills } from "./task-skills.tsx";

const PAGE = 30;
/** More would push the conversations out of sight. */
const FAULTS_SHOWN_AT_ONCE = 3;

interface ContextPaneProps {
  taskId: string;
  repo: string | undefined;
  /** Undefined until the task has read its repository. */
  baseCommit: string | null | undefined;
  conversations: readonly ConversationMark[];
  faults: FileFault[];
}

export const ContextPane = memo(function ContextPane({
  taskId,
  repo,
  baseCommit,
  conversations,
  faults,
}: ContextPaneProps): ReactNode {
  const { open } = useWorkbench();
  const [shown, setShown] = useState(PAGE);
  const faultsTitle = (
    <>
      <span className="flex-1 font-medium">Passed over</span>
      <span className="text-xs text-waiting tabular-nums">{faults.length}</span>
    </>
  );
  return (
    <SidePane title="Context">
      <div data-keeps-focus className="min-h-0 flex-1 divide-y overflow-y-auto">
        {faults.length > 0 && (
          <div className="p-1.5">
            <Disclosure
              startsOpen={faults.length <= FAULTS_SHOWN_AT_ONCE}
              className="rounded-md px-1.5"
              summary={faultsTitle}
            >
              <div className="p-1.5 text-xs">
                <Faults faults={faults} open={open} />
              </div>
            </Disclosure>
          </div>
        )}
        {conversations.length === 0 && <p className="p-3 text-faint">No agent has been shown anything yet.</p>}
        {conversations
          .slice(-shown)
          .reverse()
          .map((conversation, place) => (
            <ConversationView key={conversation.id} conversation={conversation} repo={repo} isLatest={place === 0} />
          ))}
        {conversations.length > shown && (
          <div className="p-1.5">
            <Button look="quiet" className="w-full" onClick={() => setShown(shown + PAGE)}>
              Show earlier ones
            </Button>
          </div>
        )}
        {baseCommit !== undefined && (
          <div className="p-1.5">
            <Disclosure className="rounded-md px-1.5" summary={<span className="flex-1 font-medium">Skills</span>}>
              <TaskSkills taskId={taskId} baseCommit={baseCommit} told={faults} />
            </Disclosure>
          </div>
        )}
      </div>
    </SidePane>
  );
});
