import type { RunState } from "@proofloop/engine/core";
import { ChevronRight, File, FileSearch } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { IconButton } from "../../ui/button.tsx";
import { NotLoaded } from "../../ui/placeholder.tsx";
import { SidePane } from "../side-pane.tsx";
import { inTreeOrder } from "../tree/rows.ts";
import { TreeList } from "../tree/tree-list.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { usePaths } from "./use-paths.ts";

interface FilesPaneProps {
  state: RunState;
  openPath: string | null;
  onQuickOpen(): void;
}

export function FilesPane({ state, openPath, onQuickOpen }: FilesPaneProps): ReactNode {
  const { open } = useWorkbench();
  const { paths, error, retry } = usePaths(state);
  const files = useMemo(() => paths && inTreeOrder(paths.map((path) => ({ path }))), [paths]);
  const changed = useMemo(() => [...state.files.keys()], [state.files]);
  const tools = (
    <IconButton label="Open or create a file" onClick={onQuickOpen}>
      <FileSearch />
    </IconButton>
  );
  return (
    <SidePane title="Files" tools={tools}>
      {!files && <NotLoaded what="the files" error={error} retry={retry} />}
      {files?.length === 0 && <p className="p-3 text-faint">The workspace is empty.</p>}
      {files && (
        <TreeList
          files={files}
          openPath={openPath}
          startsOpen={false}
          onOpen={({ path }) => open(path, { edit: true })}
        >
          {({ file, name, path }, { isOpen, button }) => (
            <button
              type="button"
              {...button}
              className="flex size-full items-center gap-1.25 rounded-md pr-2 text-left text-muted hover:bg-hover aria-[current=true]:bg-hover aria-[current=true]:text-ink"
            >
              {file ? (
                <File className="text-faint" />
              ) : (
                <ChevronRight className={`text-faint ${isOpen ? "rotate-90" : ""}`} />
              )}
              <span className="min-w-0 flex-1 truncate">{name}</span>
              {(file ? state.files.has(path) : changed.some((other) => other.startsWith(path))) && (
                <span role="img" aria-label="changed" className="size-1.5 rounded-full bg-muted" />
              )}
            </button>
          )}
        </TreeList>
      )}
    </SidePane>
  );
}
