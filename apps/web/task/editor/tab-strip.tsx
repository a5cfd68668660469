import { File, FileDiff, ListChecks, X } from "lucide-react";
import type { ReactNode } from "react";
import { baseName } from "../../client/format.ts";
import { IconButton } from "../../ui/button.tsx";
import { Confirm } from "../../ui/confirm.tsx";
import { reveal } from "../../ui/reveal.ts";
import { useWorkbench } from "../workbench-context.ts";
import { sameTab, type Tab } from "./use-tabs.ts";

function CloseButton({ tab, isUnsaved, onClose }: { tab: Tab; isUnsaved: boolean; onClose(): void }): ReactNode {
  const look = "group mt-1.5 mr-1 self-start";
  if (!isUnsaved) {
    return (
      <IconButton label={`Close ${tab.path}`} className={look} onClick={onClose}>
        <X className="size-3!" />
      </IconButton>
    );
  }
  return (
    <Confirm
      title={`Close ${baseName(tab.path)}?`}
      consequence="What you have not saved will be lost."
      action="Discard and close"
      onConfirm={async () => onClose()}
    >
      <IconButton label={`Close ${tab.path}, which is not saved`} className={look}>
        <span className="size-2 rounded-full bg-ink group-hover:hidden" />
        <X className="hidden size-3! group-hover:block" />
      </IconButton>
    </Confirm>
  );
}

function TabItem({ tab, isShown, children }: { tab: Tab | null; isShown: boolean; children?: ReactNode }): ReactNode {
  const { open } = useWorkbench();
  const Icon = tab ? (tab.edit ? File : FileDiff) : ListChecks;
  return (
    <li
      ref={isShown ? reveal : undefined}
      className={`flex shrink-0 items-center border-r ${isShown ? "bg-canvas" : "border-b text-muted hover:text-ink"}`}
    >
      <button
        type="button"
        title={tab ? `${tab.path}${tab.edit ? "" : " (diff)"}` : undefined}
        aria-current={isShown}
        onClick={() => open(tab?.path ?? null, { edit: tab?.edit })}
        className={`flex h-8.75 items-center gap-1.5 self-start pl-3 ${tab ? "pr-1" : "pr-3"}`}
      >
        <Icon className="text-faint" />
        <span className="max-w-48 truncate">{tab ? baseName(tab.path) : "Task"}</span>
      </button>
      {children}
    </li>
  );
}

interface TabStripProps {
  tabs: Tab[];
  shown: Tab | null;
  unsaved: string[];
  onClose(tab: Tab): void;
}

export function TabStrip({ tabs, shown, unsaved, onClose }: TabStripProps): ReactNode {
  return (
    <nav aria-label="Open tabs" className="shrink-0 bg-panel">
      <ul className="flex h-9 overflow-x-auto [scrollbar-width:none] after:flex-1 after:border-b after:border-line">
        <TabItem tab={null} isShown={shown === null} />
        {tabs.map((tab) => (
          <TabItem key={`${tab.edit} ${tab.path}`} tab={tab} isShown={sameTab(tab, shown)}>
            <CloseButton tab={tab} isUnsaved={tab.edit && unsaved.includes(tab.path)} onClose={() => onClose(tab)} />
          </TabItem>
        ))}
      </ul>
    </nav>
  );
}
