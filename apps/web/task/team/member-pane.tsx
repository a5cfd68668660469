import { agentState, type Loop, openTasks } from "@proofloop/engine/core";
import type { LoopAgent } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { formatCost, formatTokens } from "../../client/format.ts";
import { Bullets } from "../agent/card.tsx";
import { AgentHeading } from "../crew/agent-heading.tsx";
import { type Page, Tabbed } from "../crew/tabbed.tsx";
import type { HandOff } from "../log/entries.ts";
import type { RunView } from "../log/run-view.ts";
import { goToTeam, WHOLE_TEAM } from "../place.ts";
import { HandOffLog } from "./hand-off-log.tsx";
import { MemberRole } from "./member-role.tsx";
import { MEMBER_STATUSES, memberStatus } from "./member-status.tsx";
import { TaskBoard } from "./task-board.tsx";

interface MemberPaneProps {
  view: RunView;
  loop: Loop;
  member: LoopAgent;
  handOffs: HandOff[];
  tab: string | null;
}

export function MemberPane({ view, loop, member, handOffs, tab }: MemberPaneProps): ReactNode {
  const { name, model, memory, goals, tasks } = agentState(loop.board, member.name);
  const own = handOffs.filter(({ from, to }) => from === name || to.includes(name));
  const { tokens = 0, cost = null } = view.spending.get(name) ?? {};
  const pages: Page[] = [
    {
      name: "interactions",
      label: "Interactions",
      amount: own.length,
      content: <HandOffLog label={`Interactions of the ${name}`} handOffs={own} />,
    },
    {
      name: "memory",
      label: "Memory and goals",
      content: (
        <div className="space-y-4 p-3">
          <Bullets title="Goals" items={goals} />
          <Bullets title="Memory" items={memory} />
          {memory.length === 0 && <p className="text-muted">It has noted nothing for its later turns.</p>}
        </div>
      ),
    },
    {
      name: "tasks",
      label: "Tasks",
      amount: tasks.length,
      content: <TaskBoard tasks={tasks} currentId={openTasks(loop.board)[0]?.id} />,
    },
    { name: "role", label: "Role", content: <MemberRole member={member} team={loop.team} /> },
  ];
  return (
    <>
      <AgentHeading
        name={name}
        title={model ?? undefined}
        figures={[`${formatTokens(tokens)} tokens`, ...(cost === null ? [] : [formatCost(cost)])]}
        look={MEMBER_STATUSES[memberStatus(view.state, loop, name)]}
        back={{ label: "Back to the whole team", go: () => goToTeam(WHOLE_TEAM) }}
      />
      <Tabbed label={`About the ${name}`} pages={pages} chosen={tab} onChoose={goToTeam} />
    </>
  );
}
