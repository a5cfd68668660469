import type { RunState } from "@proofloop/engine/core";
import { type ReactNode, useEffect } from "react";
import { useCommands } from "../../shell/commands.ts";
import type { Crew } from "../crew/crew.ts";
import { LivePane, LiveTabs } from "../live/live-tabs.tsx";
import type { LiveView } from "../place.ts";
import { ChangeView } from "../review/change-view.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { freeModels } from "./code-editor.tsx";
import { useDrafts } from "./drafts.ts";
import { FileEditor } from "./file-editor.tsx";
import { TabStrip } from "./tab-strip.tsx";
import { TaskOverview } from "./task-overview.tsx";
import { sameTab, type Tab, useTabs } from "./use-tabs.ts";

interface EditorAreaProps {
  state: RunState;
  shown: Tab | null;
  /** Shows in the place of the task and its plan. */
  live: LiveView | null;
  line: number | null;
  /** Says which earlier checkpoint `state` holds, if it holds one. */
  pastBanner: ReactNode;
  /** Null where it has no tab here. */
  crew: Crew | null;
}

export function EditorArea({ state, shown, live, line, pastBanner, crew }: EditorAreaProps): ReactNode {
  const { open } = useWorkbench();
  const drafts = useDrafts(state.id);
  const unsaved = drafts.all.map(({ path }) => path);
  const { tabs, close } = useTabs(shown, unsaved);
  useEffect(() => freeModels(tabs.flatMap(({ path, edit }) => (edit ? [path] : []))), [tabs]);
  useEffect(() => () => void setTimeout(freeModels, 0, []), []);

  const onClose = (tab: Tab): void => {
    if (tab.edit) drafts.change(tab.path, () => null);
    const next = close(tab);
    if (sameTab(tab, shown)) open(next?.path ?? null, { edit: next?.edit });
  };
  useCommands(
    shown && state.files.has(shown.path)
      ? [
          {
            title: "Switch between the diff and the editor",
            group: "Editor",
            keys: "e",
            run: () => open(shown.path, { edit: !shown.edit }),
          },
        ]
      : [],
  );

  const isPast = pastBanner !== null;
  const change = shown && !shown.edit && state.files.get(shown.path);
  return (
    <section aria-label="Editor" className="flex h-full flex-col">
      <TabStrip tabs={tabs} shown={shown} unsaved={unsaved} crew={crew} onClose={onClose} live={live}>
        <LiveTabs state={state} shown={live} />
      </TabStrip>
      {pastBanner}
      <div className="min-h-0 flex-1">
        {live && <LivePane state={state} view={live} />}
        {shown === null && !live && (crew?.isShown ? crew.view : <TaskOverview state={state} />)}
        {change && <ChangeView key={change.path} state={state} change={change} line={line} isPast={isPast} />}
        {shown && !change && (
          <FileEditor key={shown.path} state={state} path={shown.path} line={line} drafts={drafts} isPast={isPast} />
        )}
      </div>
    </section>
  );
}
