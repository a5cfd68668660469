import type { RunState } from "@proofloop/engine/core";
import type { MergeConflict, MovedBase as Moved } from "@proofloop/engine/protocol";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { api, client, queryClient } from "../../client/api.ts";
import { count } from "../../client/format.ts";
import { useCommands } from "../../shell/commands.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { FileLink } from "../file-link.tsx";

const LOOK_EVERY_MS = 60_000;
const LISTED_CONFLICTS = 5;

const CONFLICTS: Record<MergeConflict["kind"], string> = {
  lines: "both changed the same lines",
  removed_by_base: "removed or renamed there",
  removed_by_task: "removed here, changed there",
  binary: "binary, and both changed it",
  link: "a link, and both changed it",
  folder: "a file on one side, a folder on the other",
  denied: "now on the deny list",
  too_large: "too large to merge",
};

function news({ commits, touched }: Moved): string {
  const moved = commits === null ? "has moved" : `has ${count(commits, "new commit")}`;
  if (touched.length === 0) return `${moved}, in other files.`;
  return `${moved}, touching ${touched.length === 1 ? touched[0] : `${touched.length} of these files`}.`;
}

function Conflicts({ conflicts }: { conflicts: MergeConflict[] }): ReactNode {
  const more = conflicts.length - LISTED_CONFLICTS;
  return (
    <div role="alert" className="space-y-1">
      <p>The update conflicts in {count(conflicts.length, "file")}, so nothing was changed.</p>
      <ul className="text-muted">
        {conflicts.slice(0, LISTED_CONFLICTS).map(({ path, kind }) => (
          <li key={path}>
            <FileLink path={path} isChanged />: {CONFLICTS[kind]}
          </li>
        ))}
        {more > 0 && <li>and {more} more</li>}
      </ul>
      {conflicts.some(({ kind }) => kind !== "lines") && (
        <p className="text-muted">Where lines can't be merged, the agent starts from the new base's version.</p>
      )}
    </div>
  );
}

function Offer({ state, moved, onOutdated }: { state: RunState; moved: Moved; onOutdated(): void }): ReactNode {
  // Kept outside the component, which is made anew when the layout changes, as on turning a tablet.
  const queryKey = ["baseConflicts", state.id, state.prepared?.base.commit, state.checkpoint, moved.commit];
  const { data: conflicts } = useQuery<MergeConflict[]>({ queryKey, queryFn: skipToken });
  const update = useMutation(
    api.updateBase.mutationOptions({
      onSuccess(result) {
        if (result.outcome === "stopped") queryClient.setQueryData(queryKey, result.conflicts);
        if (result.outcome === "up_to_date") onOutdated();
      },
    }),
  );
  const isBusy = update.isPending || (update.isSuccess && update.data.outcome !== "stopped");
  const label = conflicts ? "Update and have the agent resolve" : "Update and prove again";
  function run(): void {
    if (!isBusy) update.mutate({ id: state.id, waitingId: state.wait?.id, onConflict: conflicts ? "resolve" : "stop" });
  }
  useCommands([{ title: `${label}, on ${moved.branch}`, group: "Task", run }]);
  return (
    <div className="flex gap-2 rounded-md border bg-canvas p-2 text-xs">
      <GitCompareArrows className="mt-0.5 text-waiting" />
      <div className="flex min-w-0 flex-1 flex-col items-start gap-1.5 wrap-anywhere">
        <p>
          <span className="font-medium">{moved.branch}</span> {news(moved)}
        </p>
        {conflicts && <Conflicts conflicts={conflicts} />}
        <ErrorNote error={update.error} />
        <Button busy={isBusy} className="wide:h-6" onClick={run}>
          {label}
        </Button>
      </div>
    </div>
  );
}

/** Nothing while the base branch is where the task left it. */
export function MovedBase({ state }: { state: RunState }): ReactNode {
  const { id } = state;
  const base = state.prepared?.base;
  const look = useQuery({
    queryKey: ["movedBase", id, base?.commit, state.checkpoint, state.deliveredCommit],
    queryFn: () => client.movedBase.query({ id }),
    enabled: Boolean(base?.branch),
    refetchInterval: state.ended ? false : LOOK_EVERY_MS,
  });
  const moved = look.data;
  if (!moved && look.error && !state.ended) {
    return (
      <p title={look.error.message} className="text-xs text-faint wrap-anywhere">
        Could not see whether {base?.branch} has moved.{" "}
        <button type="button" className="link hover:text-ink" onClick={() => look.refetch()}>
          Look again
        </button>
      </p>
    );
  }
  if (!moved || (state.ended && moved.hasDelivery)) return null;
  return (
    <Offer key={`${base?.commit} ${moved.commit}`} state={state} moved={moved} onOutdated={() => look.refetch()} />
  );
}
