import type { ReactNode } from "react";
import { useWorkbench } from "../workbench-context.ts";

export function MemberLink({ name }: { name: string }): ReactNode {
  const { showTeam } = useWorkbench();
  return (
    <button
      type="button"
      className="link min-h-6 text-left font-medium text-ink wrap-anywhere"
      onClick={() => showTeam(name)}
    >
      {name}
    </button>
  );
}
