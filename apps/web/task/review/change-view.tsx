import { currentProof, hunkSeconds, type RunState } from "@proofloop/engine/core";
import type { FileChange } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { memo, type ReactNode, useMemo, useRef, useState } from "react";
import { useIsWide } from "../../client/browser.ts";
import { whileFailing } from "../../client/refresh.ts";
import { useStoredText } from "../../client/storage.ts";
import { type Command, useCommands } from "../../shell/commands.ts";
import { NotLoaded } from "../../ui/placeholder.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { Annotations } from "./annotations.tsx";
import { ChangeHeader } from "./change-header.tsx";
import { hiddenChanges, modeNote } from "./change-notes.ts";
import { startComment, wholeFile } from "./comments.ts";
import { comparisonQuery, hunksBetween } from "./comparison.ts";
import { DiffView } from "./diff.tsx";
import { FileNotes } from "./file-notes.tsx";
import { type Controls, mainBlob } from "./file-review.ts";
import { whyCollapsed } from "./generated.ts";
import { imageTypeOf } from "./image-change.tsx";
import { hunkKeys } from "./lines.ts";
import { keepHunks, setViewed } from "./marks.ts";
import { standInFor } from "./stand-in.tsx";
import { type ReviewFacts, useFileReview } from "./use-file-review.ts";

const FileView = memo(function FileView({ line, ...facts }: ReviewFacts & { line: number | null }): ReactNode {
  const { open } = useWorkbench();
  const review = useFileReview(facts);
  const { taskId, entry, against, isPast } = review;
  const { data, error, refetch } = useQuery({
    ...comparisonQuery(taskId, against?.blob, entry.after?.blob),
    placeholderData: keepPreviousData,
    refetchInterval: whileFailing,
  });
  const texts = useMemo(
    () => data && { before: data.before?.text ?? "", after: data.after?.text ?? "", comparison: data },
    [data],
  );
  const collapse = useMemo(() => (texts ? whyCollapsed(entry, texts.before, texts.after) : null), [entry, texts]);
  const hidden = useMemo(() => (texts?.before && texts.after ? hiddenChanges(texts.before, texts.after) : []), [texts]);

  const [layout, setLayout] = useStoredText("diff-layout");
  const [isAskedFor, setAskedFor] = useState(false);
  const [wantsPicture, setWantsPicture] = useState(false);
  const imageType = imageTypeOf(entry);
  const standIn =
    data &&
    standInFor({
      taskId,
      entry,
      comparison: data,
      imageType: entry.binary || wantsPicture ? imageType : undefined,
      collapse: isAskedFor || line !== null ? null : collapse,
      onShow: () => setAskedFor(true),
    });
  const canSplit = useIsWide() && !standIn && against !== null && entry.after !== null;
  const split = { isOn: canSplit && layout === "split", toggle: () => setLayout(layout === "split" ? "" : "split") };

  const text = useRef<Controls>(null);
  const commentOnFile = (): void => startComment(taskId, wholeFile(entry.path));
  const keepFile = (): void => {
    // By hunk too, so that when the file changes again only what is new in it is left to keep.
    if (texts) keepHunks(taskId, entry.path, hunkKeys(texts.comparison.hunks, texts.after));
    setViewed(taskId, [entry], true);
  };
  const wholly: Partial<Controls> = {
    step: review.leave,
    comment: commentOnFile,
    drop: review.dropFile,
    keep() {
      keepFile();
      review.leave(1);
    },
  };
  // While a text is on its way the keys wait, or one meant for a hunk would act on the whole file.
  const controls = (): Partial<Controls> => (standIn ? wholly : (text.current ?? {}));
  const command = (keys: string, title: string, run: () => void): Command => ({ keys, title, group: "Review", run });
  const decisions = [
    command("v", "Mark the file viewed and go to the next", () => {
      keepFile();
      review.finish();
    }),
    command("s", "Keep this hunk and go to the next", () => controls().keep?.()),
    command("x", "Drop this hunk", () => controls().drop?.()),
    command("d", "Drop this file", review.dropFile),
    command("r", "Comment on the line or the selection", () => controls().comment?.()),
    command("w", "Show which tests defend this hunk", () => controls().explain?.()),
  ];
  useCommands([
    command("]", "Next change", () => controls().step?.(1)),
    command("[", "Previous change", () => controls().step?.(-1)),
    command("i", "Diff side by side, or inline", split.toggle),
    ...(isPast ? [] : decisions),
  ]);

  const canEdit = data?.after?.readOnly === null && entry.after?.mode !== "120000";
  return (
    <div className="flex h-full flex-col">
      <ChangeHeader
        review={review}
        notes={[review.sinceNote, modeNote(entry), ...hidden].filter((note) => note !== null)}
        split={canSplit ? split : null}
        picture={
          imageType && !entry.binary ? { isOn: wantsPicture, toggle: () => setWantsPicture(!wantsPicture) } : null
        }
        onStep={(by) => controls().step?.(by)}
        onComment={commentOnFile}
        onEdit={canEdit ? () => open(entry.path, { edit: true, line: text.current?.line() }) : null}
        onDrop={review.dropFile}
        onViewed={(isViewed) => (isViewed ? keepFile() : setViewed(taskId, [entry], false))}
      />
      <div className="shrink-0 border-b px-3 py-1.5 empty:hidden">
        <ErrorNote error={review.dropError} />
      </div>
      {!isPast && <FileNotes review={review} showsText={!standIn} />}
      <div className="min-h-0 flex-1">
        {!texts && <NotLoaded what="the file" error={error} retry={refetch} />}
        {standIn}
        {texts && !standIn && (
          <DiffView
            path={entry.path}
            texts={texts}
            isSplit={split.isOn}
            movesBetween={(last, next) => hunksBetween(taskId, mainBlob(last), mainBlob(next))}
          >
            {(surface, shown) => <Annotations ref={text} review={review} surface={surface} shown={shown} line={line} />}
          </DiffView>
        )}
      </div>
    </div>
  );
});

interface ChangeViewProps {
  state: RunState;
  change: FileChange;
  /** A line of the new side to bring into view. */
  line: number | null;
  /** True for an earlier checkpoint's change, on which nothing can be kept, dropped or commented. */
  isPast?: boolean;
}

export function ChangeView({ state, change, line, isPast = false }: ChangeViewProps): ReactNode {
  return (
    <FileView
      key={change.path}
      taskId={state.id}
      files={state.files}
      change={change}
      line={line}
      isPast={isPast}
      issues={state.review?.issues}
      trials={currentProof(state)?.hunks?.trials}
      isTrying={hunkSeconds(state) > 0}
    />
  );
}
