import type { Checkpoint } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { memo, type ReactNode } from "react";
import { baseName } from "../../client/format.ts";
import { useCommands } from "../../shell/commands.ts";
import { ErrorNote, Spinner } from "../../ui/state.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { type Drop, drops, undoable, undoDrop } from "./drops.ts";
import { useTable } from "./stored-table.ts";

export const DroppedList = memo(function DroppedList({
  taskId,
  files,
}: {
  taskId: string;
  files: Checkpoint;
}): ReactNode {
  const { open } = useWorkbench();
  const dropped = undoable(useTable(drops, taskId), files);
  const undo = useMutation({
    mutationFn: (drop: Drop) => undoDrop(taskId, drop),
    onSuccess: (_nothing, { path, line }) => open(path, { line: line ?? undefined }),
  });
  const undoLast = (): void => {
    if (dropped[0] && !undo.isPending) undo.mutate(dropped[0]);
  };
  useCommands([{ title: "Undo the last drop", group: "Review", keys: "u", run: undoLast }]);
  return (
    <div aria-live="polite" className="shrink-0 text-xs">
      {dropped.length > 0 && (
        <ul aria-label="Dropped" className="max-h-28 overflow-y-auto border-t px-1.5 max-wide:max-h-7.25 wide:py-1">
          {dropped.map((drop) => (
            <li key={drop.id} className="flex h-7 items-center gap-1 pl-1.5">
              <span title={drop.path} className="min-w-0 flex-1 truncate text-faint">
                Dropped <span className="text-muted">{baseName(drop.path)}</span>
                {drop.line !== null && `:${drop.line}`}
              </span>
              <button
                type="button"
                aria-label={`Undo the drop ${drop.line === null ? "of" : "in"} ${drop.path}`}
                disabled={undo.isPending}
                onClick={() => undo.mutate(drop)}
                className="flex h-6 items-center gap-1 rounded-md px-1.5 font-medium hover:bg-hover"
              >
                {undo.isPending && undo.variables === drop ? <Spinner /> : <Undo2 />}
                Undo
              </button>
            </li>
          ))}
        </ul>
      )}
      <div className="px-3 pb-2 empty:hidden">
        <ErrorNote error={undo.error} />
      </div>
    </div>
  );
});
