import type { FileFault } from "@proofloop/engine/protocol";
import { memo, type ReactNode, useState } from "react";
import { count } from "../../client/format.ts";
import { Button } from "../../ui/button.tsx";
import type { ConversationMark } from "../log/conversations.ts";
import { SidePane } from "../side-pane.tsx";
import { ConversationView } from "./conversation-view.tsx";
import { Fault } from "./fault.tsx";

const PAGE = 30;

interface ContextPaneProps {
  taskId: string;
  repo: string | undefined;
  /** Undefined until the task has read its repository. */
  baseCommit: string | null | undefined;
  conversations: readonly ConversationMark[];
  faults: FileFault[];
}

export const ContextPane = memo(function ContextPane({ repo, conversations, faults }: ContextPaneProps): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <SidePane title="Context">
      <div data-keeps-focus className="min-h-0 flex-1 divide-y overflow-y-auto">
        {faults.length > 0 && (
          <section aria-label="Passed over" className="space-y-2 p-3 text-xs">
            <h3 className="caption">{count(faults.length, "fault")} in files</h3>
            {[...faults.entries()].map(([place, fault]) => (
              <Fault key={place} fault={fault} />
            ))}
          </section>
        )}
        {conversations.length === 0 && <p className="p-3 text-faint">No agent has been shown anything yet.</p>}
        {conversations
          .slice(-shown)
          .reverse()
          .map((conversation, place) => (
            <ConversationView key={conversation.id} conversation={conversation} repo={repo} startsOpen={place === 0} />
          ))}
        {conversations.length > shown && (
          <div className="p-1.5">
            <Button look="quiet" className="w-full" onClick={() => setShown(shown + PAGE)}>
              Show earlier ones
            </Button>
          </div>
        )}
      </div>
    </SidePane>
  );
});
