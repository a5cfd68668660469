import Link from "next/link";
import { memo, type ReactNode } from "react";
import { formatCost, formatTokens } from "../client/format.ts";
import type { BatchRow } from "../server/trpc/batch-rows.ts";
import { StatusMark, VerdictBadge } from "../ui/state.tsx";

/** A reading keeps the objects of unchanged rows, so only the rows that moved are rendered again. */
const TaskRow = memo(function TaskRow({ task }: { task: BatchRow }): ReactNode {
  const verdict = task.verdict && <VerdictBadge verdict={task.verdict} />;
  const outcome = task.error ? (
    <span className="text-bad">{task.error.message}</span>
  ) : (
    task.branch && <span className="font-mono text-xs text-muted">{task.branch}</span>
  );
  return (
    <tr className="relative border-b *:px-2 *:py-2 hover:bg-panel">
      <td className="min-w-34 max-wide:hidden">
        <div className="flex">
          <StatusMark status={task.status} />
        </div>
      </td>
      <td className="max-w-44 truncate font-mono text-xs text-muted max-wide:max-w-24">{task.ref}</td>
      <td className="w-full max-w-0 wide:w-1/2">
        <Link
          href={`/tasks/${task.id}`}
          prefetch={false}
          className="block truncate font-medium after:absolute after:inset-0"
        >
          {task.title}
        </Link>
        <div className="mt-1 flex items-center gap-2 wide:hidden">
          <StatusMark status={task.status} />
          {verdict}
        </div>
        <div className="mt-1 truncate text-xs text-faint empty:hidden wide:hidden">{outcome}</div>
      </td>
      <td className="max-wide:hidden">
        <div className="flex">{verdict}</div>
      </td>
      <td className="w-1/2 max-w-0 truncate text-faint max-wide:hidden">{outcome}</td>
      <td className="text-right text-muted max-wide:hidden">{formatTokens(task.tokensUsed)}</td>
      <td className="text-right text-muted">{task.cost === null ? "unknown" : formatCost(task.cost)}</td>
    </tr>
  );
});

export function BatchTasks({ tasks }: { tasks: BatchRow[] }): ReactNode {
  return (
    <table className="w-full whitespace-nowrap tabular-nums wide:[&_:is(td,th)]:px-3">
      <thead>
        <tr className="caption border-b text-left *:px-2 *:py-1.5 *:font-medium">
          <th className="max-wide:hidden">Status</th>
          <th>Ref</th>
          <th>Task</th>
          <th className="max-wide:hidden">Proof</th>
          <th className="max-wide:hidden">Branch or error</th>
          <th className="text-right max-wide:hidden">Tokens</th>
          <th className="text-right">Cost</th>
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <TaskRow key={task.id} task={task} />
        ))}
      </tbody>
    </table>
  );
}
