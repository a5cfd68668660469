import { agentStatus, changesOf, laneOf, type RunState, type Swarm } from "@proofloop/engine/core";
import type { AgentStatus } from "@proofloop/engine/protocol";
import { type ReactNode, useMemo } from "react";
import { formatCost, formatTokens } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Transcript } from "../agent/transcript-view.tsx";
import { AgentHeading } from "../crew/agent-heading.tsx";
import { type Page, Tabbed } from "../crew/tabbed.tsx";
import type { LaneView } from "../log/lanes.ts";
import { goToSwarm, type SwarmPlace, WHOLE_SWARM } from "../place.ts";
import { useWorkbench, type WorkbenchActions, WorkbenchContext } from "../workbench-context.ts";
import { AskAgent } from "./ask-agent.tsx";
import { LaneOutput } from "./lane-output.tsx";
import { MailView } from "./mail-view.tsx";
import { UnitChecks } from "./unit-checks.tsx";
import { UnitDetails } from "./unit-details.tsx";
import { UnitDiff } from "./unit-diff.tsx";
import { UNIT_STATUSES } from "./unit-status.tsx";

function Heading({ name, status }: { name: string; status: AgentStatus | null }): ReactNode {
  const figures = status?.agent && [
    status.agent,
    `${formatTokens(status.tokensUsed)} tokens`,
    ...(status.cost === null ? [] : [formatCost(status.cost)]),
  ];
  return (
    <AgentHeading
      name={name}
      title={status?.title}
      figures={figures || []}
      look={status && UNIT_STATUSES[status.status]}
      back={{ label: "Back to the message log", go: () => goToSwarm(WHOLE_SWARM) }}
    />
  );
}

/** Stands where the box for a question would, so that nobody types their answer into that. */
function WaitNote({ id, first = id }: { id: string; first: string | undefined }): ReactNode {
  return (
    <p className="mx-3 mb-3 rounded-lg border border-attention/55 bg-attention/8 px-3 py-1.5">
      It waits for you. Answer in the agent panel{first === id ? "." : `, once you have answered ${first}.`}
    </p>
  );
}

/** In a lane, a file's link leads to the unit's own diff, since the run may not have that change yet. */
function useLaneActions(paths: string[]): WorkbenchActions {
  const actions = useWorkbench();
  const changed = paths.join("\0");
  return useMemo(
    () => ({
      ...actions,
      open: (path, place) =>
        path !== null && changed.split("\0").includes(path)
          ? goToSwarm({ tab: "diff", file: path })
          : actions.open(path, place),
    }),
    [actions, changed],
  );
}

interface LanePaneProps {
  run: RunState;
  swarm: Swarm;
  id: string;
  view: LaneView;
  place: SwarmPlace;
}

/** One agent of the swarm: a unit's, or the senior as it answers one question. */
export function LanePane({ run, swarm, id, view, place }: LanePaneProps): ReactNode {
  const lane = laneOf(run, id);
  const unit = swarm.units.get(id);
  const status = unit ? agentStatus(swarm, unit) : null;
  const actions = useLaneActions(status?.filesChanged ?? []);
  const [adviser = id, mailId] = id.split(":");
  const question = swarm.mail.find((mail) => String(mail.id) === mailId);
  const transcript = (
    <div className="flex h-full flex-col">
      <Transcript
        view={{ ...view, state: lane }}
        label={`Transcript of ${adviser}`}
        isIdle={status?.status === "queued"}
      >
        {question && <MailView mail={question} isBoxed />}
        {unit && (
          <p className="my-2 rounded-lg bg-hover px-3 py-2">
            <Sentence>{unit.spec.description?.trim() || unit.spec.title}</Sentence>
          </p>
        )}
      </Transcript>
      {status?.status === "queued" && <p className="px-3 pb-2 text-muted">Not started. {status.activity}</p>}
      {lane.wait ? (
        <WaitNote id={id} first={run.wait?.unit} />
      ) : (
        unit && <AskAgent taskId={run.id} swarm={swarm} agent={id} />
      )}
    </div>
  );
  const pages: Page[] = [
    { name: "transcript", label: "Transcript", content: transcript },
    { name: "output", label: "Output", content: <LaneOutput output={view.output} /> },
  ];
  if (unit && status) {
    const changes = changesOf(unit, lane);
    const diff = <UnitDiff taskId={run.id} changes={changes} files={lane.files} chosen={place.file} />;
    pages.splice(1, 0, { name: "diff", label: "Diff", amount: changes.length, content: diff });
    pages.push(
      { name: "checks", label: "Checks", content: <UnitChecks status={status} /> },
      { name: "details", label: "Details", content: <UnitDetails unit={unit} status={status} /> },
    );
  }
  return (
    <WorkbenchContext value={actions}>
      <Heading name={adviser} status={status} />
      <Tabbed label={`About ${adviser}`} pages={pages} chosen={place.tab} onChoose={goToSwarm} />
    </WorkbenchContext>
  );
}
