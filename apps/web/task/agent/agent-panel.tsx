import { type RunState, statusOf, titleOf } from "@proofloop/engine/core";
import { isScripted } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { CircleStop, Gauge, Layers } from "lucide-react";
import Link from "next/link";
import type { ReactNode, Ref } from "react";
import { api } from "../../client/api.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNote, ScriptedBadge, StatusMark } from "../../ui/state.tsx";
import type { RunView } from "../log/run-view.ts";
import { Need } from "../needs/need.tsx";
import { Composer } from "./composer.tsx";
import { DeleteTask } from "./delete-task.tsx";
import { PersonSays } from "./person-says.tsx";
import { QueuedMessages } from "./queued-messages.tsx";
import { Transcript } from "./transcript-view.tsx";
import { WorkflowProgress } from "./workflow-progress.tsx";

function Membership({ state: { belonging, errand } }: { state: RunState }): ReactNode {
  const { batchId, ref } = belonging;
  if (!batchId && !errand) return null;
  const [href, Icon, place] = errand
    ? [`/autopilot/${errand.duty.projectId}`, Gauge, "On autopilot"]
    : [`/batches/${batchId}`, Layers, "In a batch"];
  return (
    <Link href={href} prefetch={false} className="flex items-center gap-1.5 text-xs text-muted hover:text-ink">
      <Icon className="size-3!" />
      <span className="link truncate">{ref ? `${place}, as ${ref}` : place}</span>
    </Link>
  );
}

function Heading({ state }: { state: RunState }): ReactNode {
  const cancel = useMutation(api.cancel.mutationOptions());
  return (
    <div className="shrink-0 border-b">
      <div className="flex h-9 items-center gap-2 px-3">
        <h2 title={titleOf(state.options.task)} className="truncate font-medium">
          {state.name}
        </h2>
        {isScripted(state.model.ref) && <ScriptedBadge />}
        <span role="status" className="ml-auto flex">
          <StatusMark status={statusOf(state)} />
        </span>
        {!state.ended && (
          <Button
            look="quiet"
            aria-label="Cancel the task"
            className="-mr-1.5 h-6! px-1.5! text-xs"
            disabled={cancel.isPending}
            onClick={() => cancel.mutate({ id: state.id, waitingId: state.wait?.id })}
          >
            <CircleStop />
            Cancel
          </Button>
        )}
        {state.ended && <DeleteTask state={state} />}
      </div>
      <div className="space-y-2 px-3 pb-2 empty:hidden">
        <Membership state={state} />
        {!state.skill && <WorkflowProgress state={state} />}
        {!state.ended && <ErrorNote error={cancel.error} />}
      </div>
    </div>
  );
}

interface AgentPanelProps {
  view: RunView;
  composer: Ref<HTMLTextAreaElement>;
  need: Ref<HTMLDivElement>;
}

export function AgentPanel({ view, composer, need }: AgentPanelProps): ReactNode {
  const { state } = view;
  return (
    <section aria-label="Agent" className="flex h-full flex-col bg-panel">
      <Heading state={state} />
      <Transcript view={view} label="Transcript">
        <PersonSays
          taskId={state.id}
          message={{ text: state.options.task, files: state.options.files, images: state.images }}
        />
      </Transcript>
      <div ref={need} className="max-h-3/5 min-h-0 overflow-y-auto px-3 pb-2 empty:hidden">
        <Need state={state} />
      </div>
      <QueuedMessages state={state} />
      <Composer view={view} ref={composer} />
    </section>
  );
}
