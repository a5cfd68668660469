import { type Swarm, swarmSummary } from "@proofloop/engine/core";
import type { ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Tabbed } from "../crew/tabbed.tsx";
import { SEPARATOR } from "../layouts.tsx";
import { EMPTY_LANE } from "../log/lanes.ts";
import type { RunView } from "../log/run-view.ts";
import { goToSwarm, type SwarmPlace } from "../place.ts";
import { ConflictList } from "./conflict-list.tsx";
import { Graph } from "./graph.tsx";
import { LanePane } from "./lane-pane.tsx";
import { MailLog } from "./mail-log.tsx";
import { UnitNode } from "./unit-node.tsx";
import { ViolationList } from "./violation-list.tsx";

function Records({ view, swarm, tab }: { view: RunView; swarm: Swarm; tab: string | null }): ReactNode {
  const { mail, conflicts, lanes } = swarm;
  const { violations, state } = view;
  const pages = [
    { name: "messages", label: "Messages", amount: mail.length, content: <MailLog mail={mail} lanes={lanes} /> },
    {
      name: "conflicts",
      label: "Conflicts",
      amount: conflicts.length,
      content: <ConflictList conflicts={conflicts} />,
    },
    {
      name: "violations",
      label: "Violations",
      amount: violations.length,
      content: <ViolationList violations={violations} state={state} />,
    },
  ];
  return <Tabbed label="Records of the swarm" pages={pages} chosen={tab} onChoose={goToSwarm} />;
}

/** The graph, and under it the chosen lane, or else what concerns them all. */
export function SwarmView({ view, swarm, place }: { view: RunView; swarm: Swarm; place: SwarmPlace }): ReactNode {
  const { units } = swarmSummary(swarm);
  const done = new Set(units.flatMap(({ id, status }) => (status === "done" ? id : [])));
  const chosen = place.unit !== null && swarm.lanes.has(place.unit) ? place.unit : null;
  return (
    <section aria-label="Swarm" className="h-full">
      <Group orientation="vertical">
        <Panel id="graph" defaultSize="42%" minSize={72}>
          <div className="dotted relative h-full overflow-auto">
            <Graph nodes={units} chosen={chosen} isDone={(id) => done.has(id)}>
              {(unit, isDense) => (
                <UnitNode
                  unit={unit}
                  isDense={isDense}
                  isChosen={unit.id === chosen}
                  onChoose={() =>
                    goToSwarm(
                      unit.id === chosen ? { unit: null, tab: null, file: null } : { unit: unit.id, file: null },
                    )
                  }
                />
              )}
            </Graph>
          </div>
        </Panel>
        <Separator aria-label="Resize the graph" className={`h-px ${SEPARATOR}`} />
        <Panel id="lane" minSize={120}>
          <div className="flex h-full flex-col">
            {chosen === null ? (
              <Records view={view} swarm={swarm} tab={place.tab} />
            ) : (
              <LanePane
                key={chosen}
                run={view.state}
                swarm={swarm}
                id={chosen}
                view={view.lanes.get(chosen) ?? EMPTY_LANE}
                place={place}
              />
            )}
          </div>
        </Panel>
      </Group>
    </section>
  );
}
