import { TickPage } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { count, formatDuration } from "../client/format.ts";
import { Sentence } from "../ui/sentence.tsx";
import { Badge } from "../ui/state.tsx";
import { type ProjectProps, pathOf, TABLE, When } from "./common.tsx";
import { Paged } from "./paged.tsx";

export function Ticks({ project }: ProjectProps): ReactNode {
  return (
    <Paged path={pathOf(project, "/ticks")} schema={TickPage}>
      {({ ticks }) => (
        <table aria-label="Ticks" className={TABLE}>
          <thead>
            <tr className="caption *:font-medium">
              <th>Tick</th>
              <th>Time</th>
              <th>Took</th>
              <th className="w-full">Actions</th>
            </tr>
          </thead>
          <tbody>
            {ticks.map(({ number, at, durationMs, missed, ranQa, actions }) => (
              <tr key={number}>
                <td>{number}</td>
                <td>
                  <When time={at} />
                </td>
                <td className="whitespace-nowrap text-muted">
                  {durationMs === null ? "Unfinished" : formatDuration(durationMs)}
                </td>
                <td className="space-x-1.5">
                  {missed > 0 && <Badge tone="waiting">{count(missed, "tick")} missed before</Badge>}
                  {ranQa && <Badge>QA</Badge>}
                  {actions.length > 0 ? (
                    <Sentence>{actions.join("\n")}</Sentence>
                  ) : (
                    <span className="text-faint">Nothing to decide</span>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Paged>
  );
}
