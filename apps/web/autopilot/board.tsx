import type { Item, ItemStatus } from "@proofloop/engine/protocol";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count } from "../client/format.ts";
import { send } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Badge, VerdictBadge } from "../ui/state.tsx";
import { type ProjectProps, pathOf, StatusBadge, TaskLink } from "./common.tsx";
import { ItemDialog } from "./item-dialog.tsx";
import { ItemFields, itemOf } from "./item-form.tsx";

const CARDS_SHOWN = 20;
const COLUMNS: Record<string, ItemStatus[]> = {
  Pending: ["pending"],
  "At work": ["assigned", "in_progress", "needs_revision"],
  "Pending verification": ["pending_verification"],
  Completed: ["completed"],
  Failed: ["failed"],
};

type Opening = ProjectProps & { open(id: string): void };

function ItemCard({ project, item, open }: Opening & { item: Item }): ReactNode {
  const { id, title, status, verdict, revisions } = item;
  const needs = project.items.filter((other) => item.dependsOn.includes(other.id) && other.status !== "completed");
  const notes = [
    id,
    needs.length > 0 && `after ${needs.map((need) => need.id).join(", ")}`,
    revisions > 0 && count(revisions, "revision"),
  ];
  return (
    <li>
      <button
        type="button"
        onClick={() => open(id)}
        className="card flex w-full flex-col gap-1 p-2 text-left hover:border-edge hover:bg-hover"
      >
        <span className="line-clamp-3 font-medium wrap-anywhere">{title}</span>
        <span className="flex flex-wrap items-center gap-1.5 text-xs text-faint">
          {notes.filter(Boolean).join(" · ")}
          {COLUMNS["At work"]?.includes(status) && <StatusBadge status={status} />}
          {status === "completed" && verdict && <VerdictBadge verdict={verdict} />}
          {project.paused.includes(id) && <Badge>Paused</Badge>}
          {status !== "failed" && project.blocks.some(({ about }) => about === id) && (
            <Badge tone="waiting">Blocked</Badge>
          )}
        </span>
      </button>
    </li>
  );
}

function Column({ title, items, ...opening }: Opening & { title: string; items: Item[] }): ReactNode {
  const [most, setMost] = useState(CARDS_SHOWN);
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2 rounded-lg bg-panel p-2 wide:min-h-48">
      <h2 className="caption flex justify-between px-0.5">
        {title} <span className="tabular-nums">{items.length}</span>
      </h2>
      <ul className="space-y-1.5 empty:hidden">
        {items.slice(0, most).map((item) => (
          <ItemCard key={item.id} item={item} {...opening} />
        ))}
      </ul>
      {items.length > most && (
        <Button look="quiet" onClick={() => setMost(items.length)}>
          Show {items.length - most} more
        </Button>
      )}
    </section>
  );
}

/** What waits is in the order in which it would be taken, and the rest has the newest first. */
function inOrder(one: Item, other: Item): number {
  return one.status === "pending" ? other.priority - one.priority : other.changedAt - one.changedAt;
}

export function AddItem({ project }: ProjectProps): ReactNode {
  return (
    <Confirm
      title="Add an item"
      consequence="It is built, proved and merged onto the project's branch."
      fields={<ItemFields />}
      action="Add"
      look="primary"
      onConfirm={(form) => send("POST", pathOf(project, "/items"), itemOf(form))}
    >
      <Button look="primary">
        <Plus />
        Add an item
      </Button>
    </Confirm>
  );
}

/** An idea takes some ticks to become items, and the columns would look idle meanwhile. */
function ComingUp({ project: { documents, items } }: ProjectProps): ReactNode {
  const coming = documents.filter(({ status }) => status === "pending" || status === "in_progress");
  if (coming.length === 0)
    return items.length === 0 && <p className="text-muted">Nothing is planned. Give an idea, or add an item.</p>;
  return (
    <ul aria-label="Being written" className="space-y-1">
      {coming.map(({ id, title, status, taskId }) => (
        <li key={id} className="flex items-center gap-2">
          <span className="whitespace-nowrap text-faint">{id}</span>
          <span className="truncate font-medium">{title}</span>
          <StatusBadge status={status} />
          <TaskLink id={taskId} />
        </li>
      ))}
    </ul>
  );
}

export function Board({ project }: ProjectProps): ReactNode {
  const [openId, open] = useState<string | null>(null);
  const opened = project.items.find(({ id }) => id === openId);
  return (
    <>
      <ComingUp project={project} />
      <div className="grid gap-2 wide:grid-cols-5">
        {Object.entries(COLUMNS).map(([title, statuses]) => {
          const items = project.items.filter(({ status }) => statuses.includes(status)).sort(inOrder);
          return <Column key={title} {...{ title, items, project, open }} />;
        })}
        {opened && <ItemDialog project={project} item={opened} onClose={() => open(null)} />}
      </div>
    </>
  );
}
