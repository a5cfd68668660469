import { statusOf, titleOf } from "@proofloop/engine/core";
import { type CommandSource, waitsForPerson } from "@proofloop/engine/protocol";
import { CloudOff, Files, SquareTerminal } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useIsWide } from "../client/browser.ts";
import { useShortcuts } from "../client/keyboard.ts";
import { ActivityButton } from "../shell/activity-bar.tsx";
import { Shell } from "../shell/shell.tsx";
import { statusLabel } from "../ui/state.tsx";
import { AgentPanel } from "./agent/agent-panel.tsx";
import { EditorArea } from "./editor/editor-area.tsx";
import { NarrowLayout, type NarrowPane, WideLayout } from "./layouts.tsx";
import type { RunView } from "./log/run-view.ts";
import { OutputPanel } from "./output/output-panel.tsx";
import { ChangedFiles } from "./review/changed-files.tsx";
import { TaskStatusBar } from "./task-status-bar.tsx";
import { type WorkbenchActions, WorkbenchContext } from "./workbench-context.ts";

function OfflineLabel(): ReactNode {
  return (
    <p role="status" className="flex gap-2 border-b bg-attention/10 px-3 py-1 text-xs text-waiting">
      <CloudOff className="mt-0.5" />
      Offline. This page keeps trying to reach the server, and will catch up.
    </p>
  );
}

export function Workbench({ view, isOffline }: { view: RunView; isOffline: boolean }): ReactNode {
  const { state } = view;
  const isWide = useIsWide();
  const search = useSearchParams();
  const composer = useRef<HTMLTextAreaElement>(null);
  const need = useRef<HTMLDivElement>(null);
  const [pane, setPane] = useState<NarrowPane>(search.has("file") ? "changes" : "agent");
  const [showsChanges, setShowsChanges] = useState(true);
  const [showsOutput, setShowsOutput] = useState(true);

  const [askedOutput, setAskedOutput] = useState<{ source: CommandSource } | null>(null);

  const changes = useMemo(() => [...state.files.values()].sort((a, b) => (a.path < b.path ? -1 : 1)), [state.files]);
  const [firstChanged = null] = state.files.keys();
  const openPath = search.get("view") === "task" ? null : (search.get("file") ?? firstChanged);

  const actions = useMemo(
    (): WorkbenchActions => ({
      open(path) {
        history.replaceState(null, "", `?${new URLSearchParams(path === null ? { view: "task" } : { file: path })}`);
        setPane("changes");
      },
      showOutput(source) {
        setShowsOutput(true);
        setPane("output");
        setAskedOutput({ source });
      },
      focusComposer() {
        flushSync(() => setPane("agent"));
        composer.current?.focus();
      },
    }),
    [],
  );
  const openNeighbour = (step: number): void => {
    const place = changes.findIndex(({ path }) => path === openPath);
    const neighbour = changes.at(place < 0 ? 0 : (place + step) % changes.length);
    if (neighbour) actions.open(neighbour.path);
  };
  useShortcuts({
    j: () => openNeighbour(1),
    k: () => openNeighbour(-1),
    t: () => actions.open(null),
    m: actions.focusComposer,
    a: () => need.current?.querySelector<HTMLElement>("input, button, a")?.focus(),
    c: () => setShowsChanges(!showsChanges),
    o: () => setShowsOutput(!showsOutput),
  });

  const status = statusOf(state);
  const needsPerson = waitsForPerson(status) || status === "error";
  const panes = {
    changes: <ChangedFiles state={state} openPath={openPath} />,
    editor: <EditorArea state={state} openPath={openPath} />,
    output: <OutputPanel state={state} output={view.output} asked={askedOutput} />,
    agent: <AgentPanel view={view} composer={composer} need={need} />,
  };
  const tools = (
    <>
      <ActivityButton
        label="Changes"
        shortcut="c"
        aria-pressed={showsChanges}
        onClick={() => setShowsChanges(!showsChanges)}
      >
        <Files />
      </ActivityButton>
      <ActivityButton
        label="Output"
        shortcut="o"
        aria-pressed={showsOutput}
        onClick={() => setShowsOutput(!showsOutput)}
      >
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
          {isWide ? (
            <WideLayout panes={panes} showsChanges={showsChanges} showsOutput={showsOutput} />
          ) : (
            <NarrowLayout
              panes={panes}
              pane={pane}
              onPane={setPane}
              changed={changes.length}
              needsPerson={needsPerson}
            />
          )}
        </div>
      </Shell>
    </WorkbenchContext>
  );
}
