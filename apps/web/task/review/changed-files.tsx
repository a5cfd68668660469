import { currentProof, type RunState } from "@proofloop/engine/core";
import { type Checkpoint, type HunkTrial, type Review, sameVersion } from "@proofloop/engine/protocol";
import { History } from "lucide-react";
import { memo, type ReactNode, useMemo } from "react";
import { groupBy } from "../../client/group-by.ts";
import { useCommands } from "../../shell/commands.ts";
import { LineCounts } from "../../ui/state.tsx";
import { usePlace } from "../place.ts";
import { useWorkbench } from "../workbench-context.ts";
import { useWrittenComments } from "./comments.ts";
import { DroppedList } from "./dropped-list.tsx";
import { FileTree } from "./file-tree.tsx";
import { baseline, isViewed, looks, showSinceLastLook, useMoments } from "./marks.ts";
import { SendComments } from "./request-changes.tsx";
import { useTable } from "./stored-table.ts";
import { useEntries } from "./use-entries.ts";

function byPath<Item extends { path: string }>(items: Item[] = []): Map<string, Item[]> {
  return groupBy(items, ({ path }) => path);
}

interface ListingProps {
  taskId: string;
  files: Checkpoint;
  openPath: string | null;
  review: Review | null;
  trials: HunkTrial[] | undefined;
  hasEnded: boolean;
}

const Listing = memo(function Listing({ taskId, files, openPath, review, trials, hasEnded }: ListingProps): ReactNode {
  const { open } = useWorkbench();
  const { all, listed } = useEntries(taskId, files);
  const looked = useTable(looks, taskId);
  const isSince = useTable(baseline, taskId).size > 0;
  const comments = useWrittenComments(taskId);
  const tallies = useMemo(
    () => ({
      comments: byPath(comments),
      findings: byPath(review?.issues),
      unnoticed: byPath(trials?.filter(({ outcome }) => outcome === "unnoticed")),
    }),
    [comments, review, trials],
  );
  const place = listed.findIndex(({ path, from }) => path === openPath || from === openPath);
  const step = (by: 1 | -1): void => {
    const next = listed.at(place < 0 ? Math.min(by, 0) : (place + by) % listed.length);
    if (next) open(next.path);
  };
  const toggleSince = (): void => showSinceLastLook(taskId, !isSince);
  useCommands([
    { title: "Next changed file", group: "Review", keys: "j", run: () => step(1) },
    { title: "Previous changed file", group: "Review", keys: "k", run: () => step(-1) },
    { title: "Changes since I last looked, or all", group: "Review", keys: "l", run: toggleSince },
  ]);

  const viewed = all.filter((entry) => isViewed(looked, entry)).length;
  const news = all.filter(({ path, after }) => !looked.has(path) || !sameVersion(looked.get(path)?.version, after));
  // Before anything has been looked at, or has changed again, the two lists would say the same.
  const offersSince =
    isSince || news.some(({ path }) => looked.has(path)) || (news.length > 0 && all.length - news.length > viewed);
  const total = (field: "additions" | "deletions"): number => all.reduce((sum, entry) => sum + entry[field], 0);
  const nothing =
    all.length > 0
      ? "Nothing has changed since you last looked."
      : hasEnded
        ? "No file was changed."
        : "No file has changed yet.";
  return (
    <>
      <div className="shrink-0 max-wide:flex">
        {all.length > 0 && (
          <div className="relative flex h-9 flex-1 items-center gap-2 border-b px-3 max-wide:h-7">
            <h2 className="sr-only">Changes</h2>
            <p role="status" className="min-w-0 flex-1 truncate text-xs text-muted">
              <span className="font-medium text-ink">{viewed.toLocaleString("en")}</span> of{" "}
              {all.length.toLocaleString("en")} viewed
            </p>
            <LineCounts added={total("additions")} removed={total("deletions")} />
            <span
              className={`absolute -bottom-px left-0 h-px transition-[width] ${viewed === all.length ? "bg-good" : "bg-ink"}`}
              style={{ width: `${(100 * viewed) / all.length}%` }}
            />
          </div>
        )}
        {offersSince && (
          <button
            type="button"
            aria-pressed={isSince}
            onClick={toggleSince}
            className="flex h-7 items-center gap-1.5 border-b px-3 text-xs text-muted max-wide:border-l wide:w-full hover:bg-hover aria-pressed:bg-running/10 aria-pressed:text-running"
          >
            <History />
            <span className="flex-1 truncate text-left">Since I last looked</span>
            {(isSince ? listed : news).length}
          </button>
        )}
      </div>
      {listed.length === 0 ? (
        <p className="flex-auto p-3 text-faint">{nothing}</p>
      ) : (
        <FileTree
          taskId={taskId}
          entries={listed}
          openPath={listed[place]?.path ?? null}
          looks={looked}
          tallies={tallies}
        />
      )}
    </>
  );
});

export function ChangedFiles({ state, openPath }: { state: RunState; openPath: string | null }): ReactNode {
  // At an earlier checkpoint `state` holds that one's files, of which the review, the trials and the undos know nothing.
  const isPast = usePlace().at !== null;
  useMoments(state, isPast);
  return (
    <section aria-label="Changed files" className="flex h-full min-h-0 flex-col bg-panel">
      <Listing
        taskId={state.id}
        files={state.files}
        openPath={openPath}
        review={isPast ? null : state.review}
        trials={isPast ? undefined : currentProof(state)?.hunks?.trials}
        hasEnded={state.ended !== null}
      />
      {!isPast && <DroppedList taskId={state.id} files={state.files} />}
      {!isPast && <SendComments state={state} />}
    </section>
  );
}
