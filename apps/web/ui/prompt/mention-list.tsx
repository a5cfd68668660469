import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { baseName, folderOf } from "../../client/format.ts";

interface MentionListProps {
  id: string;
  paths: string[];
  marked: number;
  /** Why there are no paths. */
  note: string;
  className: string;
  onChoose(path: string): void;
}

/** The focus stays in the text box, which has the keys. */
export function MentionList({ id, paths, marked, note, className, onChoose }: MentionListProps): ReactNode {
  return (
    <div className={`card absolute z-20 border-edge p-1 text-sm shadow-xl ${className}`}>
      {paths.length > 0 ? (
        <div id={id} role="listbox" aria-label="Files">
          {paths.map((path, place) => (
            <div
              key={path}
              id={`${id}-${place}`}
              role="option"
              tabIndex={-1}
              aria-label={path}
              aria-selected={place === marked}
              onMouseDown={(event) => {
                event.preventDefault();
                onChoose(path);
              }}
              className="flex h-7 cursor-pointer items-center gap-2 rounded-md px-2 hover:bg-hover aria-selected:bg-hover max-wide:h-9"
            >
              <FileText className="text-faint" />
              <span className="truncate">{baseName(path)}</span>
              <span className="min-w-0 flex-1 truncate text-xs text-faint">{folderOf(path)}</span>
            </div>
          ))}
        </div>
      ) : (
        <p role="status" className="px-2 py-1 text-muted wrap-anywhere">
          {note}
        </p>
      )}
    </div>
  );
}
