import { type Loop, openTasks } from "@proofloop/engine/core";
import type { ReactNode } from "react";
import { type Page, Tabbed } from "../crew/tabbed.tsx";
import type { RunView } from "../log/run-view.ts";
import { goToTeam, type TeamPlace, WHOLE_TEAM } from "../place.ts";
import { HandOffLog } from "./hand-off-log.tsx";
import { MemberNode } from "./member-node.tsx";
import { MemberPane } from "./member-pane.tsx";
import { memberStatus } from "./member-status.tsx";
import { TaskBoard } from "./task-board.tsx";

/** The members, and under them the chosen one, or else what concerns them all. */
export function TeamView({ view, loop, place }: { view: RunView; loop: Loop; place: TeamPlace }): ReactNode {
  const { team, board } = loop;
  const chosen = team.agents.find(({ name }) => name === place.agent);
  // The board keeps only the latest.
  const handOffs = view.transcript.filter((entry) => entry.kind === "hand_off").map(({ handOff }) => handOff);
  const pages: Page[] = [
    {
      name: "tasks",
      label: "Tasks",
      amount: board.tasks.length,
      content: <TaskBoard tasks={board.tasks} currentId={openTasks(board)[0]?.id} />,
    },
    { name: "hand-offs", label: "Hand-offs", content: <HandOffLog label="Hand-offs" handOffs={handOffs} /> },
  ];
  return (
    <section aria-label="Team" className="flex h-full flex-col">
      <ul
        aria-label="Members"
        className="dotted grid max-h-2/5 shrink-0 grid-cols-[repeat(auto-fit,minmax(9.5rem,1fr))] gap-2.5 overflow-y-auto border-b p-3 wide:p-4"
      >
        {[...board.seats].map(([name, seat]) => (
          <li key={name}>
            <MemberNode
              seat={seat}
              status={memberStatus(view.state, loop, name)}
              isChosen={name === chosen?.name}
              onChoose={() =>
                goToTeam(name === chosen?.name ? WHOLE_TEAM : { agent: name, ...(!chosen && { tab: null }) })
              }
            />
          </li>
        ))}
      </ul>
      {chosen ? (
        <MemberPane key={chosen.name} view={view} loop={loop} member={chosen} handOffs={handOffs} tab={place.tab} />
      ) : (
        <Tabbed label="Records of the team" pages={pages} chosen={place.tab} onChoose={goToTeam} />
      )}
    </section>
  );
}
