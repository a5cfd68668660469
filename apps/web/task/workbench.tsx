import { statusOf, titleOf } from "@proofloop/engine/core";
import { waitsForPerson } from "@proofloop/engine/protocol";
import { SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ActivityButton } from "../shell/activity-bar.tsx";
import { useCommands } from "../shell/commands.ts";
import { Shell } from "../shell/shell.tsx";
import { statusLabel } from "../ui/state.tsx";
import { AgentPanel } from "./agent/agent-panel.tsx";
import { ContextPane } from "./context/context-pane.tsx";
import { useCrew } from "./crew/use-crew.tsx";
import { EditorArea } from "./editor/editor-area.tsx";
import { FilesPane } from "./editor/files-pane.tsx";
import { QuickOpen } from "./editor/quick-open.tsx";
import { SearchPane } from "./editor/search-pane.tsx";
import { NarrowLayout, WideLayout } from "./layouts.tsx";
import type { RunView } from "./log/run-view.ts";
import { OfflineLabel } from "./offline-label.tsx";
import { OutputPanel } from "./output/output-panel.tsx";
import { usePlace } from "./place.ts";
import { ChangedFiles } from "./review/changed-files.tsx";
import { SideButtons, SideSwitcher } from "./sides.tsx";
import { TaskStatusBar } from "./task-status-bar.tsx";
import { PastBanner } from "./timeline/past-banner.tsx";
import { TimelinePane } from "./timeline/timeline-pane.tsx";
import { usePanes } from "./use-panes.ts";
import { WorkbenchContext } from "./workbench-context.ts";

export function Workbench({ view, isOffline }: { view: RunView; isOffline: boolean }): ReactNode {
  const { state, checkpoints } = view;
  const place = usePlace();
  const crew = useCrew(view, place);
  const isPlanAwaited = state.workflow.lane !== undefined && state.wait?.kind === "plan";
  const layout = usePanes(place, crew?.isShown || isPlanAwaited || place.live === "desktop" || place.live === "pages");
  const { isWide, side, actions, toggleSide } = layout;
  const [isPicking, setPicking] = useState(false);
  useCommands([{ title: "Open a file", group: "Editor", keys: "mod+p", run: () => setPicking(true) }]);
  useCommands(
    crew
      ? [
          {
            title: `Show the ${crew.label.toLowerCase()}`,
            group: "Task",
            keys: "shift+s",
            run: () => actions[crew.show](),
          },
        ]
      : [],
  );

  const past = checkpoints.find(({ seq }) => seq === place.at);
  const viewed = past ? { ...state, files: past.files } : state;
  const [firstChanged = null] = viewed.files.keys();
  // On a narrow screen a crew has a pane of its own, and on a wide one a tab of the editor's.
  const showsCrew = isWide && crew?.isShown;
  const path = place.path === undefined && !showsCrew && !isPlanAwaited ? firstChanged : (place.path ?? null);
  const shown = path === null ? null : { path, edit: place.edit || !viewed.files.has(path) };

  const status = statusOf(state);
  const needsPerson = waitsForPerson(status) || status === "error";
  const pastBanner = past ? <PastBanner state={state} seq={past.seq} label={past.label} /> : null;
  const panes = {
    switcher: <SideSwitcher side={side} onToggle={toggleSide} />,
    changes: <ChangedFiles state={viewed} openPath={path} />,
    files: <FilesPane state={viewed} openPath={path} onQuickOpen={() => setPicking(true)} />,
    search: <SearchPane state={state} input={layout.search} />,
    timeline: <TimelinePane checkpoints={checkpoints} at={place.at} onPick={actions.showEditor} />,
    context: (
      <ContextPane
        taskId={state.id}
        repo={state.options.repo}
        baseCommit={state.prepared?.base.commit}
        conversations={view.conversations}
        faults={state.faults}
      />
    ),
    editor: (
      <EditorArea
        state={viewed}
        shown={shown}
        live={place.live}
        line={place.line}
        pastBanner={pastBanner}
        crew={isWide ? crew : null}
      />
    ),
    output: <OutputPanel state={state} output={view.output} asked={layout.askedOutput} />,
    agent: <AgentPanel view={view} composer={layout.composer} need={layout.need} />,
  };
  const tools = (
    <>
      <SideButtons side={side} onToggle={toggleSide} />
      <ActivityButton label="Output" shortcut="o" aria-pressed={layout.showsOutput} onClick={layout.toggleOutput}>
        <SquareTerminal />
      </ActivityButton>
    </>
  );
  return (
    <WorkbenchContext value={actions}>
      <Shell
        title={`${needsPerson ? `${statusLabel(status)} · ` : ""}${titleOf(state.options.task)}`}
        tools={isWide && tools}
        status={<TaskStatusBar state={state} />}
      >
        <div className="flex h-full flex-col">
          <h1 className="sr-only">{titleOf(state.options.task)}</h1>
          {isOffline && <OfflineLabel />}
          {crew?.strip}
          {isWide ? (
            <WideLayout panes={panes} side={side} showsOutput={layout.showsOutput} />
          ) : (
            <NarrowLayout
              panes={panes}
              crew={crew}
              pane={layout.pane}
              onPane={layout.setPane}
              side={side}
              changed={viewed.files.size}
              needsPerson={needsPerson}
            />
          )}
        </div>
        {isPicking && <QuickOpen state={viewed} onClose={() => setPicking(false)} />}
      </Shell>
    </WorkbenchContext>
  );
}
