import type { MemoryNote } from "@proofloop/engine/protocol";
import { FileDiff, Lightbulb, UserRound } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useId } from "react";
import { formatDate } from "../client/format.ts";
import { useIsTrustedAs } from "../client/user.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Sentence } from "../ui/sentence.tsx";

const KINDS: Record<MemoryNote["kind"], { icon: ReactNode; source: string }> = {
  own: { icon: <UserRound />, source: "Yours" },
  fact: { icon: <Lightbulb />, source: "Learned by a task" },
  change: { icon: <FileDiff />, source: "A task's change" },
};

interface NoteRowProps {
  note: MemoryNote;
  onEdit(): void;
  onDelete(): Promise<void>;
}

export function NoteRow({ note: { kind, text, taskId, writtenAt }, onEdit, onDelete }: NoteRowProps): ReactNode {
  const mayEdit = useIsTrustedAs("builder");
  const textId = useId();
  const { icon, source } = KINDS[kind];
  return (
    <li className="grid grid-cols-[auto_1fr_auto] items-center gap-x-2 border-b py-2 pl-2 wide:pl-3">
      <span className="mt-0.75 self-start text-faint">{icon}</span>
      <p id={textId} className="min-w-0 max-sm:col-span-2">
        <Sentence>{text}</Sentence>
      </p>
      <p className="col-start-2 text-xs text-faint">
        {taskId ? (
          <Link href={`/tasks/${taskId}`} prefetch={false} className="link">
            {source}
          </Link>
        ) : (
          source
        )}{" "}
        · {formatDate(writtenAt)}
      </p>
      <div className="col-start-3 flex sm:row-span-2 sm:row-start-1">
        <Button look="quiet" aria-describedby={textId} disabled={!mayEdit} onClick={onEdit}>
          Edit
        </Button>
        <Confirm title="Delete this note?" consequence={text} action="Delete the note" onConfirm={onDelete}>
          <Button look="quiet" aria-describedby={textId}>
            Delete
          </Button>
        </Confirm>
      </div>
    </li>
  );
}
