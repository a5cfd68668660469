import type { ReactNode } from "react";
import type { TreeRow } from "../tree/rows.ts";
import { TreeList } from "../tree/tree-list.tsx";
import { useWorkbench } from "../workbench-context.ts";
import type { Entry } from "./entries.ts";
import { FileRow, type Tallies } from "./file-row.tsx";
import { isViewed, type Looks, setViewed } from "./marks.ts";

interface FileTreeProps {
  taskId: string;
  entries: Entry[];
  openPath: string | null;
  looks: Looks;
  tallies: Tallies;
}

export function FileTree({ taskId, entries, openPath, looks, tallies }: FileTreeProps): ReactNode {
  const { open } = useWorkbench();
  const isAllViewed = ({ files }: TreeRow<Entry>): boolean => files.every((file) => isViewed(looks, file));
  const toggleViewed = (row: TreeRow<Entry>): void => setViewed(taskId, row.files, !isAllViewed(row));
  return (
    <TreeList files={entries} openPath={openPath} startsOpen onOpen={({ path }) => open(path)} onSpace={toggleViewed}>
      {(row, state) => (
        <FileRow
          row={row}
          state={state}
          tallies={tallies}
          isViewed={isAllViewed(row)}
          onViewed={() => toggleViewed(row)}
        />
      )}
    </TreeList>
  );
}
