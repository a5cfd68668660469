import type { HistoryRow, Task } from "@proofloop/engine/protocol";
import Link from "next/link";
import type { ReactNode } from "react";
import { formatAge, formatCost, formatTokens, repositoryName } from "../client/format.ts";
import { ScriptedBadge, StatusMark, VerdictBadge } from "../ui/state.tsx";
import { RunAgain } from "./run-again.tsx";

/** Moves the focus along the table's tasks, starting at the first. */
export function focusRow(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("[data-task-link]")];
  const place = links.findIndex((link) => link.closest("tr")?.contains(document.activeElement));
  links[Math.max(0, place + step)]?.focus();
}

interface TaskTableProps {
  tasks: (Task | HistoryRow)[];
  offersAgain?: boolean;
  /** When the list was read. */
  now: number;
  /** Leaves out the headings and the figures. */
  brief?: boolean;
}

function TaskRow({
  task,
  now,
  brief,
  offersAgain,
}: Omit<TaskTableProps, "tasks"> & { task: Task | HistoryRow }): ReactNode {
  const repository = task.scripted ? "Tour" : repositoryName(task.repo);
  const verdict = "verdict" in task ? task.verdict : task.proof?.verdict;
  const badge = verdict && <VerdictBadge verdict={verdict} />;
  const created = new Date(task.createdAt);
  return (
    <tr className="group relative border-b *:px-2 *:py-2 focus-within:bg-panel hover:bg-panel">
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
            data-task-link
            className="truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-running focus-visible:after:outline-2 focus-visible:after:outline-solid"
          >
            {task.title}
          </Link>
          {task.scripted && <ScriptedBadge />}
          {!brief && <span className="text-xs whitespace-nowrap text-faint max-wide:hidden">{task.name}</span>}
        </div>
        <div className="mt-1 flex items-center gap-2 text-xs text-muted wide:hidden">
          <StatusMark status={task.status} />
          {badge}
          <span className="truncate">{repository}</span>
        </div>
      </td>
      <td className="max-wide:hidden">
        <div className="flex">{badge}</div>
      </td>
      <td className="max-w-44 truncate text-muted max-wide:hidden">{repository}</td>
      {!brief && (
        <>
          <td className="text-right text-muted max-wide:hidden">{formatTokens(task.tokensUsed)}</td>
          <td className="text-right text-muted">{task.cost === null ? "unknown" : formatCost(task.cost)}</td>
        </>
      )}
      <td className="text-right text-faint">
        <time dateTime={created.toISOString()} title={created.toLocaleString()} className="relative">
          {formatAge(now - task.createdAt)}
        </time>
      </td>
      {offersAgain && (
        <td className="pr-2! pl-0! whitespace-normal">
          <RunAgain task={task} />
        </td>
      )}
    </tr>
  );
}

export function TaskTable({ tasks, now, brief = false, offersAgain }: TaskTableProps): ReactNode {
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
          {offersAgain && (
            <th>
              <span className="sr-only">Actions</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <TaskRow key={task.id} task={task} now={now} brief={brief} offersAgain={offersAgain} />
        ))}
      </tbody>
    </table>
  );
}
