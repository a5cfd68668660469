import type { Comparison } from "@proofloop/engine/api";
import type { RunState } from "@proofloop/engine/core";
import type { FileChange } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Binary, Columns2, File, FileCog, Rows2, Weight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { client } from "../../client/api.ts";
import { useIsWide } from "../../client/browser.ts";
import { formatBytes } from "../../client/format.ts";
import { useStoredText } from "../../client/storage.ts";
import { IconButton } from "../../ui/button.tsx";
import { LoadFailure, Loading, Placeholder } from "../../ui/placeholder.tsx";
import { Badge } from "../../ui/state.tsx";
import { hiddenChanges, modeNote } from "./change-notes.ts";
import { Diff } from "./diff.tsx";

const RETRY_MS = 3000;

type Sides = Comparison;

function sizeChange({ before, after }: Sides): string {
  if (before && after) return `From ${formatBytes(before.size)} to ${formatBytes(after.size)}.`;
  return `${formatBytes((after ?? before)?.size ?? 0)}, ${after ? "added" : "deleted"}.`;
}

function Contents({ change, sides, isSplit }: { change: FileChange; sides: Sides; isSplit: boolean }): ReactNode {
  if (change.before?.blob === change.after?.blob) {
    return (
      <Placeholder icon={<FileCog />} title="Only the mode changed">
        Its contents are as they were.
      </Placeholder>
    );
  }
  const [before, after] = [sides.before ? sides.before.text : "", sides.after ? sides.after.text : ""];
  if (before === null || after === null) {
    return (
      <Placeholder
        icon={change.binary ? <Binary /> : <Weight />}
        title={change.binary ? "Binary file" : "Too large to show"}
      >
        {sizeChange(sides)} The patch holds all of it.
      </Placeholder>
    );
  }
  if (before === "" && after === "") return <Placeholder icon={<File />} title="Empty file" />;
  return <Diff path={change.path} before={before} after={after} isSplit={isSplit} />;
}

interface ChangeViewProps {
  state: RunState;
  change: FileChange;
  /** A line of the new side to bring into view. */
  line: number | null;
  /** True for an earlier checkpoint's change, on which nothing can be kept, dropped or commented. */
  isPast?: boolean;
}

export const ChangeView = memo(function ChangeView({ state: { id: taskId }, change }: ChangeViewProps): ReactNode {
  const { path, before, after } = change;
  const [layout, setLayout] = useStoredText("diff-layout");
  const canSplit = useIsWide() && before !== null && after !== null;
  const isSplit = canSplit && layout === "split";
  const { data, error, refetch } = useQuery({
    queryKey: ["sides", taskId, path, before?.blob, after?.blob],
    queryFn: () => client.compare.query({ id: taskId, before: before?.blob ?? null, after: after?.blob ?? null }),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    refetchInterval: ({ state }) => state.error !== null && RETRY_MS,
  });
  const hidden = data?.before?.text && data.after?.text ? hiddenChanges(data.before.text, data.after.text) : [];
  return (
    <div className="flex h-full flex-col">
      <div className="flex min-h-8 shrink-0 flex-wrap items-center gap-x-2 py-1 pr-1.5 pl-3">
        <h2 className="min-w-0 font-mono text-xs text-muted wrap-anywhere">{path}</h2>
        {!before && <Badge tone="good">New file</Badge>}
        {!after && <Badge tone="bad">Deleted</Badge>}
        {[modeNote(change), ...hidden].map((note) => note && <Badge key={note}>{note}</Badge>)}
        {canSplit && (
          <IconButton
            label={isSplit ? "Show the diff inline" : "Show the diff side by side"}
            className="ml-auto"
            onClick={() => setLayout(isSplit ? "" : "split")}
          >
            {isSplit ? <Rows2 /> : <Columns2 />}
          </IconButton>
        )}
      </div>
      <div className="min-h-0 flex-1">
        {data && <Contents change={change} sides={data} isSplit={isSplit} />}
        {!data &&
          (error ? <LoadFailure what="this file" error={error} retry={refetch} /> : <Loading what="the diff" />)}
      </div>
    </div>
  );
});
