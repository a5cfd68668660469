import { type FileFault, faultSentence } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { client } from "../../client/api.ts";
import { Faults } from "../../ui/fault.tsx";
import { NotLoaded } from "../../ui/placeholder.tsx";
import { SkillList } from "../../ui/skill-list.tsx";
import { useWorkbench } from "../workbench-context.ts";

interface TaskSkillsProps {
  taskId: string;
  baseCommit: string | null;
  /** The faults that the pane shows already. */
  told: FileFault[];
}

export function TaskSkills({ taskId, baseCommit, told }: TaskSkillsProps): ReactNode {
  const { open } = useWorkbench();
  const { data, error, refetch } = useQuery({
    queryKey: ["taskSkills", taskId, baseCommit],
    queryFn: () => client.taskSkills.query({ id: taskId }),
  });
  if (!data)
    return (
      <div>
        <NotLoaded what="the skills" error={error} retry={refetch} />
      </div>
    );
  const known = new Set(told.map(faultSentence));
  return (
    <div className="mt-0.5 flex flex-col gap-2 *:[ul]:px-1.5 *:[ul]:text-xs">
      <Faults faults={data.faults.filter((fault) => !known.has(faultSentence(fault)))} open={open} />
      <SkillList skills={data.skills} open={open} />
    </div>
  );
}
