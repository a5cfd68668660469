import { type Swarm, swarmSummary } from "@proofloop/engine/core";
import type { UnitStatus } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { TEXT_TONES } from "../../ui/state.tsx";
import { SWARM } from "../crew/crew.ts";
import { Strip } from "../crew/strip.tsx";
import { UNIT_STATUSES } from "./unit-status.tsx";

const ALWAYS: UnitStatus[] = ["queued", "running", "done", "failed"];
const COUNTED: UnitStatus[] = [...ALWAYS, "stopped", "blocked"];

export function StatusStrip({ swarm, cost }: { swarm: Swarm; cost: number | null }): ReactNode {
  const { progress, units } = swarmSummary(swarm);
  const isAtWork = units.some(({ status }) => status === "running");
  return (
    <Strip kind={SWARM} progress={progress} figure={`${progress}%`} isAtWork={isAtWork} cost={cost}>
      <ul className="flex gap-3 sm:gap-4">
        {COUNTED.map((status) => {
          const amount = units.filter((unit) => unit.status === status).length;
          const { label, tone, icon } = UNIT_STATUSES[status];
          if (amount === 0 && !ALWAYS.includes(status)) return null;
          return (
            <li
              key={status}
              title={label}
              className={`flex items-center gap-1 ${amount > 0 ? TEXT_TONES[tone] : "text-faint *:animate-none!"}`}
            >
              {icon}
              <span>
                {amount}{" "}
                <span className="max-sm:sr-only">
                  {status === "blocked" && amount > 1 ? "need you" : label.toLowerCase()}
                </span>
              </span>
            </li>
          );
        })}
      </ul>
    </Strip>
  );
}
