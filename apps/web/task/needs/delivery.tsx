import { type RunState, reviewStep } from "@proofloop/engine/core";
import { isScripted } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, Download, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../client/api.ts";
import { useCommands } from "../../shell/commands.ts";
import { Button, ButtonLink, buttonClass } from "../../ui/button.tsx";
import { CopyLine } from "../../ui/copy-line.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { branchCommand, patchCommand } from "./checkout-command.ts";
import { MovedBase } from "./moved-base.tsx";
import { NeedCard } from "./need-card.tsx";
import { PullRequestActions } from "./pull-request.tsx";

export function PatchLink({ state: { id, name, files } }: { state: RunState }): ReactNode {
  if (files.size === 0) return null;
  return (
    <a href={`/api/agent/task/${id}/patch`} download={`${name}.patch`} className={`${buttonClass()} self-start`}>
      <Download />
      Download the patch
    </a>
  );
}

function Reopen({ id, label }: { id: string; label: string }): ReactNode {
  const reopen = useMutation(api.reopen.mutationOptions());
  useCommands([{ title: label, group: "Task", run: () => reopen.mutate({ id }) }]);
  return (
    <>
      <Button busy={reopen.isPending || reopen.isSuccess} onClick={() => reopen.mutate({ id })}>
        {label}
      </Button>
      <ErrorNote error={reopen.error} />
    </>
  );
}

/** What can be done with the files of a task that ended with no delivery. */
export function KeptWork({ state }: { state: RunState }): ReactNode {
  if (state.files.size === 0) return null;
  return (
    <div className="flex flex-wrap gap-1.5">
      {reviewStep(state) && <Reopen id={state.id} label="Review and deliver" />}
      <PatchLink state={state} />
    </div>
  );
}

function EditedSince({ state }: { state: RunState }): ReactNode {
  if (state.completedCheckpoint === state.checkpoint) return null;
  return (
    <div className="flex gap-2 rounded-md border bg-canvas p-2 text-xs">
      <Pencil className="mt-0.5 text-waiting" />
      <div className="flex min-w-0 flex-1 flex-col items-start gap-1.5">
        <p>You have edited since. Your edits are in the patch, but are neither proved nor on a branch.</p>
        {reviewStep(state) && <Reopen id={state.id} label="Review and deliver again" />}
      </div>
    </div>
  );
}

function PatchDelivery({ state }: { state: RunState }): ReactNode {
  const base = state.prepared?.base;
  const isEmpty = state.files.size === 0;
  const text = base?.origin
    ? "Nothing was written to the repository. Download the patch, then run this in your checkout."
    : "The task has no repository, so the change comes as a patch. Download it, then run this in any folder.";
  return (
    <NeedCard tone="good" icon={<CircleCheck />} title={base?.origin && !isEmpty ? "Delivered as a patch" : "Complete"}>
      <p className="text-muted">{isEmpty ? "No file was changed, so there is no branch." : text}</p>
      {!isEmpty && <CopyLine label="Copy the git command">{patchCommand(state.name, base)}</CopyLine>}
      <PatchLink state={state} />
      <EditedSince state={state} />
    </NeedCard>
  );
}

export function Delivery({ state }: { state: RunState }): ReactNode {
  const branch = state.result?.branch;
  const origin = state.prepared?.base.origin;
  if (!branch || !origin || state.delivery.as === "patch") return <PatchDelivery state={state} />;
  const isEdited = state.completedCheckpoint !== state.checkpoint;
  return (
    <NeedCard tone="good" icon={<CircleCheck />} title="Delivered">
      <p className="text-muted wrap-anywhere">
        The branch <span className="font-medium text-ink">{branch}</span>{" "}
        {origin.kind === "remote" ? "was pushed to" : "is in"} {origin.location}
      </p>
      <CopyLine label="Copy the git command">{branchCommand(branch, origin)}</CopyLine>
      <div className="flex flex-wrap gap-1.5">
        {state.pullRequest && <PullRequestActions id={state.id} pullRequest={state.pullRequest} />}
        <PatchLink state={state} />
        {isScripted(state.model.ref) && <ButtonLink href="/">Start your own task</ButtonLink>}
      </div>
      <EditedSince state={state} />
      {!isEdited && !state.pullRequest?.merged && reviewStep(state) && <MovedBase state={state} />}
    </NeedCard>
  );
}
