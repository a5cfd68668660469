import type { RunState } from "@proofloop/engine/core";
import type { FileChange } from "@proofloop/engine/protocol";
import { memo, type ReactNode, useMemo } from "react";
import { baseName } from "../../client/format.ts";
import { reveal } from "../../ui/reveal.ts";
import { LineCounts } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";

function ChangeLetter({ change: { before, after } }: { change: FileChange }): ReactNode {
  const [word, tone] = !before ? ["Added", "text-good"] : !after ? ["Deleted", "text-bad"] : ["Modified", "text-muted"];
  return (
    <span role="img" aria-label={word} className={`w-2.5 shrink-0 font-mono text-[11px] font-semibold ${tone}`}>
      {word.charAt(0)}
    </span>
  );
}

const FileRow = memo(function FileRow({ change, isOpen }: { change: FileChange; isOpen: boolean }): ReactNode {
  const { open } = useWorkbench();
  const name = baseName(change.path);
  return (
    <li ref={isOpen ? reveal : undefined}>
      <button
        type="button"
        title={change.path}
        aria-current={isOpen}
        onClick={() => open(change.path)}
        className="flex h-7 w-full items-center gap-2 rounded-md px-1.5 text-left hover:bg-hover aria-[current=true]:bg-hover"
      >
        <ChangeLetter change={change} />
        <span className="min-w-0 flex-1 truncate text-faint">
          <span className={change.after ? "text-ink" : "text-muted line-through"}>{name}</span>{" "}
          <span className="text-xs">{change.path.slice(0, -name.length - 1)}</span>
        </span>
        <LineCounts added={change.additions} removed={change.deletions} />
      </button>
    </li>
  );
});

interface ChangedFilesProps {
  state: RunState;
  openPath: string | null;
}

export const ChangedFiles = memo(function ChangedFiles({ state, openPath }: ChangedFilesProps): ReactNode {
  const changes = useMemo(() => [...state.files.values()].sort((a, b) => (a.path < b.path ? -1 : 1)), [state.files]);
  const hasEnded = state.ended !== null;
  const total = (field: "additions" | "deletions"): number => changes.reduce((sum, change) => sum + change[field], 0);
  return (
    <section aria-label="Changed files" className="flex h-full min-h-0 flex-col bg-panel">
      <div className="flex h-9 shrink-0 items-center gap-2 border-b px-3 max-wide:hidden">
        <h2 className="font-medium">Changes</h2>
        <span className="flex-1 text-xs text-faint">{changes.length || ""}</span>
        <LineCounts added={total("additions")} removed={total("deletions")} />
      </div>
      {changes.length === 0 ? (
        <p className="p-3 text-faint">{hasEnded ? "No file was changed." : "No file has changed yet."}</p>
      ) : (
        <ul className="min-h-0 flex-1 space-y-px overflow-y-auto p-1.5">
          {changes.map((change) => (
            <FileRow key={change.path} change={change} isOpen={change.path === openPath} />
          ))}
        </ul>
      )}
    </section>
  );
});
