import { ChevronDown, ChevronUp, Code, Columns2, Image, MessageSquarePlus, Pencil, Rows2, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { baseName } from "../../client/format.ts";
import { IconButton } from "../../ui/button.tsx";
import { Badge, LineCounts, Spinner } from "../../ui/state.tsx";
import type { FileReview } from "./file-review.ts";
import { ViewedBox } from "./file-row.tsx";

interface Switch {
  isOn: boolean;
  toggle(): void;
}

interface ChangeHeaderProps {
  review: FileReview;
  notes: string[];
  /** Null where the file has only one way to be shown. */
  split: Switch | null;
  picture: Switch | null;
  onStep(by: 1 | -1): void;
  onComment(): void;
  onEdit: (() => void) | null;
  onDrop(): void;
  onViewed(isViewed: boolean): void;
}

export function ChangeHeader({ review, notes, split, picture, ...on }: ChangeHeaderProps): ReactNode {
  const { entry, isPast, isViewed, isDropping } = review;
  const { path, from, before, after } = entry;
  const name = baseName(path);
  return (
    <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 gap-y-0.5 border-b py-1 pr-1.5 pl-3">
      <h2 className="min-w-0 font-mono text-xs text-faint wrap-anywhere">
        {from !== undefined && `${from} → `}
        {path.slice(0, -name.length)}
        <span className="text-ink">{name}</span>
      </h2>
      <LineCounts added={entry.additions} removed={entry.deletions} />
      {!before && <Badge tone="good">New file</Badge>}
      {!after && <Badge tone="bad">Deleted</Badge>}
      {notes.map((note) => (
        <Badge key={note}>{note}</Badge>
      ))}
      <div className="ml-auto flex items-center gap-0.5 max-wide:gap-1.5">
        <IconButton label="Previous change" title="Previous change ([)" onClick={() => on.onStep(-1)}>
          <ChevronUp />
        </IconButton>
        <IconButton label="Next change" title="Next change (])" onClick={() => on.onStep(1)}>
          <ChevronDown />
        </IconButton>
        {split && (
          <IconButton label={split.isOn ? "Show the diff inline" : "Show the diff side by side"} onClick={split.toggle}>
            {split.isOn ? <Rows2 /> : <Columns2 />}
          </IconButton>
        )}
        {picture && (
          <IconButton label={picture.isOn ? "Show the source" : "Show the image"} onClick={picture.toggle}>
            {picture.isOn ? <Code /> : <Image />}
          </IconButton>
        )}
        {!isPast && (
          <>
            <span className="mx-1 h-4 border-l" />
            <IconButton label="Comment on the file" onClick={on.onComment}>
              <MessageSquarePlus />
            </IconButton>
            {on.onEdit && (
              <IconButton label="Edit" title="Edit the file" onClick={on.onEdit}>
                <Pencil />
              </IconButton>
            )}
            <IconButton
              label="Drop the file"
              title="Drop the file from the change (d)"
              disabled={isDropping}
              onClick={on.onDrop}
            >
              {isDropping ? <Spinner /> : <Trash2 />}
            </IconButton>
            <label
              title="Keep the whole file. v also goes to the next"
              className="relative ml-1 flex h-6 items-center gap-1.5 rounded-md border border-edge px-1.5 text-xs font-medium outline-running hover:bg-hover has-focus-visible:outline-2"
            >
              <input
                type="checkbox"
                checked={isViewed}
                onChange={({ target }) => {
                  on.onViewed(target.checked);
                }}
                className="absolute inset-0 size-full cursor-pointer opacity-0"
              />
              <ViewedBox isViewed={isViewed} />
              Viewed
            </label>
          </>
        )}
      </div>
    </div>
  );
}
