import { File, FileDiff, ListChecks, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { baseName } from "../../client/format.ts";
import { IconButton } from "../../ui/button.tsx";
import { Confirm } from "../../ui/confirm.tsx";
import { reveal } from "../../ui/reveal.ts";
import type { Crew } from "../crew/crew.ts";
import type { LiveView } from "../place.ts";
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

interface TabItemProps {
  label: string;
  title?: string;
  icon: LucideIcon;
  isShown: boolean;
  onOpen(): void;
  /** The button that closes it. */
  children?: ReactNode;
}

function TabItem({ label, title, icon: Icon, isShown, onOpen, children }: TabItemProps): ReactNode {
  return (
    <li
      ref={isShown ? reveal : undefined}
      className={`flex shrink-0 items-center border-r ${isShown ? "bg-canvas" : "border-b text-muted hover:text-ink"}`}
    >
      <button
        type="button"
        title={title}
        aria-current={isShown}
        onClick={onOpen}
        className={`flex h-8.75 items-center gap-1.5 self-start pl-3 ${children ? "pr-1" : "pr-3"}`}
      >
        <Icon className="text-faint" />
        <span className="max-w-48 truncate">{label}</span>
      </button>
      {children}
    </li>
  );
}

interface TabStripProps {
  tabs: Tab[];
  shown: Tab | null;
  unsaved: string[];
  crew: Crew | null;
  live: LiveView | null;
  onClose(tab: Tab): void;
  /** Stands at its end. */
  children: ReactNode;
}

export function TabStrip({ tabs, shown, unsaved, crew, live, onClose, children }: TabStripProps): ReactNode {
  const actions = useWorkbench();
  const { open } = actions;
  return (
    <div className="flex shrink-0 bg-panel">
      <nav aria-label="Open tabs" className="min-w-0 flex-1">
        <ul className="flex h-9 overflow-x-auto [scrollbar-width:none] after:flex-1 after:border-b after:border-line">
          <TabItem
            label="Task"
            icon={ListChecks}
            isShown={shown === null && !crew?.isShown && !live}
            onOpen={() => open(null)}
          />
          {crew && (
            <TabItem label={crew.label} icon={crew.icon} isShown={crew.isShown} onOpen={() => actions[crew.show]()} />
          )}
          {tabs.map((tab) => (
            <TabItem
              key={`${tab.edit} ${tab.path}`}
              label={baseName(tab.path)}
              title={`${tab.path}${tab.edit ? "" : " (diff)"}`}
              icon={tab.edit ? File : FileDiff}
              isShown={sameTab(tab, shown)}
              onOpen={() => open(tab.path, { edit: tab.edit })}
            >
              <CloseButton tab={tab} isUnsaved={tab.edit && unsaved.includes(tab.path)} onClose={() => onClose(tab)} />
            </TabItem>
          ))}
        </ul>
      </nav>
      {children}
    </div>
  );
}
