import type { RunState } from "@proofloop/engine/core";
import { CircleCheck, Download } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink, buttonClass } from "../../ui/button.tsx";
import { CopyLine } from "../../ui/copy-line.tsx";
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

export function Delivery({ state }: { state: RunState }): ReactNode {
  const branch = state.result?.branch;
  const origin = state.prepared?.base.origin;
  if (!branch || !origin) {
    return (
      <NeedCard tone="good" icon={<CircleCheck />} title="Complete">
        <p className="text-muted">
          {state.files.size === 0
            ? "No file was changed, so there is no branch."
            : "The task has no repository, so the change comes as a patch."}
        </p>
        <PatchLink state={state} />
      </NeedCard>
    );
  }
  const isRemote = origin.kind === "remote";
  return (
    <NeedCard tone="good" icon={<CircleCheck />} title="Delivered">
      <p className="text-muted wrap-anywhere">
        The branch <span className="font-medium text-ink">{branch}</span> {isRemote ? "was pushed to" : "is in"}{" "}
        {origin.location}
      </p>
      <CopyLine label="Copy the git command">{`${isRemote ? "git fetch && " : ""}git switch ${branch}`}</CopyLine>
      <div className="flex flex-wrap gap-1.5">
        {state.pullRequest && <PullRequestActions id={state.id} pullRequest={state.pullRequest} />}
        <PatchLink state={state} />
        {state.model.ref.provider === "tour" && <ButtonLink href="/">Start your own task</ButtonLink>}
      </div>
    </NeedCard>
  );
}
