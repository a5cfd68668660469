import { type Loop, loopSummary, type RunState } from "@proofloop/engine/core";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { TEXT_TONES } from "../../ui/state.tsx";
import { TEAM } from "../crew/crew.ts";
import { Strip } from "../crew/strip.tsx";
import { MEMBER_STATUSES, memberStatus } from "./member-status.tsx";

export function TeamStrip({ state, loop }: { state: RunState; loop: Loop }): ReactNode {
  const { handOffs, tasksDone, tasksOpen } = loopSummary(loop, state);
  const tasks = tasksDone + tasksOpen;
  const active = loop.team.agents
    .map(({ name }) => ({ name, status: memberStatus(state, loop, name) }))
    .find(({ status }) => status !== "idle" && status !== "queued");
  const look = active && MEMBER_STATUSES[active.status];
  return (
    <Strip
      kind={TEAM}
      progress={tasks > 0 ? Math.round((100 * tasksDone) / tasks) : 0}
      figure={tasks > 0 ? `${tasksDone} of ${count(tasks, "task")}` : "No tasks"}
      isAtWork={active?.status === "working"}
      cost={state.cost}
    >
      <span className={`text-muted ${look ? "max-sm:hidden" : ""}`}>{count(handOffs, "hand-off")}</span>
      {look && (
        <span className={`flex min-w-0 items-center gap-1 ${TEXT_TONES[look.tone]}`}>
          {look.icon}
          <span className="truncate">
            {active.name} {look.label.toLowerCase()}
          </span>
        </span>
      )}
    </Strip>
  );
}
