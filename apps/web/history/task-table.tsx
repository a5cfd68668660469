import type { Task } from "@proofloop/engine/protocol";
import Link from "next/link";
import type { ReactNode } from "react";
import { formatAge, formatCost, formatTokens, repositoryName } from "../client/format.ts";
import { ScriptedBadge, StatusMark, VerdictBadge } from "../ui/state.tsx";

/** How often a list of tasks is read again while its tab is visible. */
export const LIST_REFRESH_MS = 5000;

interface TaskTableProps {
  tasks: Task[];
  /** When the list was read. */
  now: number;
  /** Leaves out the headings and the figures. */
  brief?: boolean;
}

function TaskRow({ task, now, brief }: Omit<TaskTableProps, "tasks"> & { task: Task }): ReactNode {
  const repository = task.scripted ? "Tour" : repositoryName(task.repo);
  const verdict = task.proof && <VerdictBadge verdict={task.proof.verdict} />;
  const created = new Date(task.createdAt);
  return (
    <tr className="relative border-b *:px-2 *:py-2 hover:bg-panel">
      <td className="w-34 max-wide:hidden">
        <div className="flex">
          <StatusMark status={task.status} />
        </div>
      </td>
      <td className="w-full max-w-0">
        <div className="flex items-center gap-2">
          <Link
            href={`/tasks/${task.id}`}
            prefetch={false}
            className="truncate font-medium after:absolute after:inset-0"
          >
            {task.title}
          </Link>
          {task.scripted && <ScriptedBadge />}
          {!brief && <span className="text-xs whitespace-nowrap text-faint max-wide:hidden">{task.name}</span>}
        </div>
        <div className="mt-1 flex items-center gap-2 text-xs text-muted wide:hidden">
          <StatusMark status={task.status} />
          {verdict}
          <span className="truncate">{repository}</span>
        </div>
      </td>
      <td className="max-wide:hidden">
        <div className="flex">{verdict}</div>
      </td>
      <td className="max-w-44 truncate text-muted max-wide:hidden">{repository}</td>
      {!brief && (
        <>
          <td className="text-right text-muted max-wide:hidden">{formatTokens(task.tokensUsed)}</td>
          <td className="text-right text-muted">{task.cost === null ? "unknown" : formatCost(task.cost)}</td>
        </>
      )}
      <td className="text-right text-faint">
        <time dateTime={created.toISOString()}>{formatAge(now - task.createdAt)}</time>
      </td>
    </tr>
  );
}

export function TaskTable({ tasks, now, brief = false }: TaskTableProps): ReactNode {
  return (
    <table className="w-full whitespace-nowrap tabular-nums wide:[&_:is(td,th)]:px-3">
      <thead className={brief ? "sr-only" : ""}>
        <tr className="caption border-b text-left *:px-2 *:py-1.5 *:font-medium">
          <th className="max-wide:hidden">Status</th>
          <th>Task</th>
          <th className="max-wide:hidden">Proof</th>
          <th className="max-wide:hidden">Repository</th>
          {!brief && (
            <>
              <th className="text-right max-wide:hidden">Tokens</th>
              <th className="text-right">Cost</th>
            </>
          )}
          <th className="text-right">Age</th>
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <TaskRow key={task.id} task={task} now={now} brief={brief} />
        ))}
      </tbody>
    </table>
  );
}
