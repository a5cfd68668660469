import type { Item } from "@proofloop/engine/protocol";
import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "../client/rest.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { VerdictBadge } from "../ui/state.tsx";
import { type ProjectProps, pathOf, StatusBadge } from "./common.tsx";
import { ItemFields, itemOf } from "./item-form.tsx";
import { LogEntries } from "./log.tsx";
import { PauseButton, Remove, Retry } from "./part-actions.tsx";

export function ItemDialog({ project, item, onClose }: ProjectProps & { item: Item; onClose(): void }): ReactNode {
  const { id, status, verdict, reason, checks, dependsOn, requirements } = item;
  const facts = [
    id,
    `from ${item.ref ?? item.source}`,
    requirements.length > 0 && `covers ${requirements.join(", ")}`,
    `priority ${item.priority}`,
    dependsOn.length > 0 && `after ${dependsOn.join(", ")}`,
    item.commit && `merged as ${item.commit.slice(0, 10)}`,
  ];
  return (
    <Dialog isWide title={item.title} description={facts.filter(Boolean).join(" · ")} onClose={onClose}>
      <div className="flex flex-wrap items-center gap-1.5">
        <StatusBadge status={status} />
        {verdict && <VerdictBadge verdict={verdict} />}
        <span className="flex-1" />
        {item.taskId && <ButtonLink href={`/tasks/${item.taskId}`}>Open its task</ButtonLink>}
        {status === "failed" && <Retry project={project} kind="items" id={id} />}
        {(status === "pending" || status === "failed") && (
          <Confirm
            title={`Edit ${id}`}
            consequence="Its next task starts from this."
            fields={<ItemFields item={item} />}
            action="Save"
            look="primary"
            onConfirm={(form) => send("PATCH", pathOf(project, `/items/${id}`), itemOf(form, item))}
          >
            <Button>
              <Pencil />
              Edit
            </Button>
          </Confirm>
        )}
        {status !== "completed" && status !== "failed" && <PauseButton project={project} what={id} />}
        <Remove project={project} kind="items" id={id} />
      </div>
      {reason && (
        <p className="rounded-md border border-waiting/40 bg-waiting/5 p-2">
          <Sentence>{reason}</Sentence>
        </p>
      )}
      <Markdown>{item.description}</Markdown>
      <div>
        <h3 className="caption">Pass criteria</h3>
        <p className="font-mono text-xs whitespace-pre-wrap">{checks.join("\n") || "The project's checks"}</p>
      </div>
      <LogEntries project={project} filter={{ about: id }} />
    </Dialog>
  );
}
