import type { HunkTrial } from "@proofloop/engine/protocol";
import { type ReactNode, useState } from "react";
import { comments, startComment, wholeFile } from "./comments.ts";
import type { FileReview } from "./file-review.ts";
import { CommentCard, FindingCard } from "./note-cards.tsx";
import { useTable } from "./stored-table.ts";
import { TrialEvidence, TrialMark } from "./trial-mark.tsx";

function Trial({ trial }: { trial: HunkTrial }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div>
      <TrialMark trial={trial} isOpen={isOpen} onToggle={() => setOpen(!isOpen)} />
      {isOpen && <TrialEvidence trial={trial} />}
    </div>
  );
}

/** What has no line to stand on: notes on the whole file, and every note when no text is shown. */
export function FileNotes({ review, showsText }: { review: FileReview; showsText: boolean }): ReactNode {
  const { taskId, entry, findings, trials } = review;
  const mine = [...useTable(comments, taskId).values()].filter(
    ({ path, blob }) => path === entry.path && !(showsText && blob),
  );
  const found = findings.filter(({ line = 0 }) => !showsText || line < 1);
  // The engine tries a rename as a file added and a file removed, and a new mode apart from the lines.
  const tried = showsText && entry.from === undefined ? trials.filter(({ whole }) => whole === "mode") : trials;
  if (mine.length + found.length + tried.length === 0) return null;
  return (
    <div className="max-h-2/5 shrink-0 space-y-1.5 overflow-y-auto border-b p-1.5">
      {tried.map((trial) => (
        <Trial key={trial.index} trial={trial} />
      ))}
      {[...found.entries()].map(([place, finding]) => (
        <FindingCard
          key={place}
          finding={finding}
          onAdopt={() => startComment(taskId, wholeFile(entry.path), finding.message)}
        />
      ))}
      {mine.map((comment) => (
        <CommentCard key={comment.id} taskId={taskId} comment={comment} />
      ))}
    </div>
  );
}
