import type { Amount, ItemStatus, ProjectView } from "@proofloop/engine/protocol";
import Link from "next/link";
import type { ReactNode } from "react";
import { capitalize, formatCost, formatTokens } from "../client/format.ts";
import { Badge, type Tone } from "../ui/state.tsx";

export interface ProjectProps {
  project: ProjectView;
}

export const TABLE =
  "w-full text-left tabular-nums [&_:is(td,th)]:py-1.5 [&_:is(td,th)]:pr-3 [&_td]:align-top [&_tr]:border-b";

export const STATUSES: Record<ItemStatus, { label: string; tone: Tone }> = {
  pending: { label: "Pending", tone: "neutral" },
  assigned: { label: "Assigned", tone: "running" },
  in_progress: { label: "In progress", tone: "running" },
  needs_revision: { label: "Needs revision", tone: "waiting" },
  pending_verification: { label: "Pending verification", tone: "running" },
  completed: { label: "Completed", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
};

export function StatusBadge({ status }: { status: ItemStatus }): ReactNode {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>;
}

export function pathOf({ id }: { id: string }, rest = ""): string {
  return `/projects/${id}${rest}`;
}

export function nameOf(word: string): string {
  return word === "qa" ? "QA" : capitalize(word);
}

export function formatAmount({ tokens, cost }: Amount): string {
  return `${formatTokens(tokens)} tokens · ${formatCost(cost)}`;
}

export function When({ time }: { time: number }): ReactNode {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const style = isToday ? ({ timeStyle: "medium" } as const) : ({ dateStyle: "medium", timeStyle: "short" } as const);
  return (
    <time dateTime={date.toISOString()} className="whitespace-nowrap text-faint">
      {date.toLocaleString("en", style)}
    </time>
  );
}

export function TaskLink({ id, children = "Task" }: { id: string | null; children?: ReactNode }): ReactNode {
  return (
    id && (
      <Link href={`/tasks/${id}`} prefetch={false} className="link whitespace-nowrap">
        {children}
      </Link>
    )
  );
}
