import type { LoopTask } from "@proofloop/engine/protocol";
import { Circle, CircleCheck, CircleDot, ListChecks, Split } from "lucide-react";
import { memo, type ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Placeholder } from "../../ui/placeholder.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { type Look, TEXT_TONES } from "../../ui/state.tsx";

const LOOKS: Record<LoopTask["status"] | "current", Look> = {
  current: { label: "Current", tone: "running", icon: <CircleDot /> },
  open: { label: "Open", tone: "neutral", icon: <Circle /> },
  done: { label: "Done", tone: "good", icon: <CircleCheck /> },
  replaced: { label: "Replaced", tone: "neutral", icon: <Split /> },
};

function iterationsOf({ status, failures }: LoopTask, isCurrent: boolean): string | null {
  if (isCurrent) return `iteration ${failures + 1}`;
  if (status === "done") return count(failures + 1, "iteration");
  return failures > 0 ? count(failures, "failed iteration") : null;
}

const TaskRow = memo(function TaskRow({ task, isCurrent }: { task: LoopTask; isCurrent: boolean }): ReactNode {
  const { label, tone, icon } = LOOKS[isCurrent ? "current" : task.status];
  const iterations = iterationsOf(task, isCurrent);
  return (
    <li aria-current={isCurrent ? "step" : undefined} className="flex gap-2 border-b px-3 py-2">
      <span className={`mt-0.75 ${TEXT_TONES[tone]}`}>{icon}</span>
      <div className="min-w-0 flex-1">
        <p className={task.status === "replaced" ? "text-faint" : ""}>
          <Sentence>{task.title}</Sentence>
        </p>
        <p className="text-xs text-faint tabular-nums">
          Task {task.id} · <span className={TEXT_TONES[tone]}>{label}</span>
          {iterations && (
            <>
              {" · "}
              <span className={isCurrent && task.failures > 0 ? "text-waiting" : ""}>{iterations}</span>
            </>
          )}
        </p>
      </div>
    </li>
  );
});

/** What is left to do comes first, in its order, and then what is closed, the latest first. */
export function TaskBoard({ tasks, currentId }: { tasks: LoopTask[]; currentId: number | undefined }): ReactNode {
  if (tasks.length === 0) {
    return (
      <Placeholder icon={<ListChecks />} title="No tasks yet">
        They show here once an agent has planned them.
      </Placeholder>
    );
  }
  const open = tasks.filter(({ status }) => status === "open");
  const closed = tasks.filter(({ status }) => status !== "open").reverse();
  return (
    <ol aria-label="Tasks">
      {[...open, ...closed].map((task) => (
        <TaskRow key={task.id} task={task} isCurrent={task.id === currentId} />
      ))}
    </ol>
  );
}
