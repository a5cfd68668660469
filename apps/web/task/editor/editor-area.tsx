import type { RunState } from "@proofloop/engine/core";
import { FileCheck, FileDiff, ListChecks, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { baseName } from "../../client/format.ts";
import { IconButton } from "../../ui/button.tsx";
import { Placeholder } from "../../ui/placeholder.tsx";
import { reveal } from "../../ui/reveal.ts";
import { ChangeView } from "../review/change-view.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { TaskOverview } from "./task-overview.tsx";

/** Opening one more file closes the oldest tab. */
const MAX_TABS = 8;

function Tab({ path, isOpen, onClose }: { path: string | null; isOpen: boolean; onClose?(): void }): ReactNode {
  const { open } = useWorkbench();
  return (
    <li
      ref={isOpen ? reveal : undefined}
      className={`flex shrink-0 items-center border-r ${isOpen ? "bg-canvas" : "border-b text-muted hover:text-ink"}`}
    >
      <button
        type="button"
        title={path ?? undefined}
        aria-current={isOpen}
        onClick={() => open(path)}
        className={`flex h-8.75 items-center gap-1.5 self-start pl-3 ${onClose ? "pr-1" : "pr-3"}`}
      >
        {path === null ? <ListChecks className="text-faint" /> : <FileDiff className="text-faint" />}
        <span className="max-w-48 truncate">{path === null ? "Task" : baseName(path)}</span>
      </button>
      {onClose && (
        <IconButton label={`Close ${path}`} className="mt-1.5 mr-1 self-start" onClick={onClose}>
          <X className="size-3!" />
        </IconButton>
      )}
    </li>
  );
}

export function EditorArea({ state, openPath }: { state: RunState; openPath: string | null }): ReactNode {
  const { open } = useWorkbench();
  const [tabs, setTabs] = useState<string[]>([]);
  const [shownPath, setShownPath] = useState<string | null>(null);
  if (openPath !== shownPath) {
    setShownPath(openPath);
    if (openPath !== null && !tabs.includes(openPath)) setTabs([...tabs, openPath].slice(-MAX_TABS));
  }
  const close = (path: string): void => {
    const rest = tabs.filter((tab) => tab !== path);
    setTabs(rest);
    if (path === openPath) open(rest.at(-1) ?? null);
  };
  const change = openPath === null ? undefined : state.files.get(openPath);
  return (
    <section aria-label="Editor" className="flex h-full flex-col">
      <nav aria-label="Open tabs" className="shrink-0 bg-panel">
        <ul className="flex h-9 overflow-x-auto [scrollbar-width:none] after:flex-1 after:border-b after:border-line">
          <Tab path={null} isOpen={openPath === null} />
          {tabs.map((path) => (
            <Tab key={path} path={path} isOpen={path === openPath} onClose={() => close(path)} />
          ))}
        </ul>
      </nav>
      <div className="min-h-0 flex-1">
        {openPath === null && <TaskOverview state={state} />}
        {change && <ChangeView key={change.path} state={state} change={change} line={null} />}
        {openPath !== null && !change && (
          <Placeholder icon={<FileCheck />} title="This file is no part of the change">
            <code className="text-xs">{openPath}</code>
          </Placeholder>
        )}
      </div>
    </section>
  );
}
