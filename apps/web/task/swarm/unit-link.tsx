import type { ReactNode } from "react";
import { useWorkbench } from "../workbench-context.ts";

/** Opens a lane in the swarm view, or with null the view itself. */
export function UnitLink({ id, children = id }: { id: string | null; children?: ReactNode }): ReactNode {
  const { showSwarm } = useWorkbench();
  return (
    <button
      type="button"
      className="link text-left font-medium text-ink wrap-anywhere"
      onClick={() => showSwarm({ unit: id })}
    >
      {children}
    </button>
  );
}
