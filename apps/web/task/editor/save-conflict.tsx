import { TriangleAlert } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import { Button } from "../../ui/button.tsx";
import { Confirm } from "../../ui/confirm.tsx";
import type { Draft } from "./drafts.ts";
import { mergeText } from "./merge-text.ts";

interface SaveConflictProps {
  draft: Draft;
  theirs: string;
  isComparing: boolean;
  onCompare(): void;
  onSettle(text: string): void;
}

export function SaveConflict({ draft, theirs, isComparing, onCompare, onSettle }: SaveConflictProps): ReactNode {
  const mine = useDeferredValue(draft.text);
  const canMerge = useMemo(() => mergeText(draft.from, mine, theirs) !== null, [draft.from, mine, theirs]);
  return (
    <div
      role="alert"
      className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1.5 border-y bg-attention/10 px-3 py-1.5"
    >
      <p className="flex min-w-56 flex-1 gap-2">
        <TriangleAlert className="mt-0.75 text-waiting" />
        This file has changed since you began,{" "}
        {canMerge ? "on other lines than yours" : "on lines that you changed too"}. Nothing is saved until you choose.
      </p>
      <div className="flex flex-wrap gap-1.5">
        {canMerge && (
          <Button look="primary" onClick={() => onSettle(mergeText(draft.from, draft.text, theirs) ?? draft.text)}>
            Merge both
          </Button>
        )}
        <Button aria-pressed={isComparing} onClick={onCompare}>
          {isComparing ? "Back to mine" : "Compare"}
        </Button>
        <Button onClick={() => onSettle(draft.text)}>Keep mine</Button>
        <Confirm
          title="Discard your changes?"
          consequence="The editor will show the file as it is stored."
          action="Discard mine"
          onConfirm={async () => onSettle(theirs)}
        >
          <Button>Take theirs</Button>
        </Confirm>
      </div>
    </div>
  );
}
