import { currentStep, formOf, statusOf } from "@proofloop/engine/core";
import { waitsForPerson } from "@proofloop/engine/protocol";
import { ArrowLeft, CirclePause } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Shell } from "../shell/shell.tsx";
import { AgentPanel } from "../task/agent/agent-panel.tsx";
import type { RunView } from "../task/log/run-view.ts";
import { OfflineLabel } from "../task/offline-label.tsx";
import { goTo, usePlace } from "../task/place.ts";
import { TaskStatusBar } from "../task/task-status-bar.tsx";
import { type WorkbenchActions, WorkbenchContext } from "../task/workbench-context.ts";
import { Button } from "../ui/button.tsx";
import { NotLoaded, Placeholder } from "../ui/placeholder.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { Spinner, statusLabel } from "../ui/state.tsx";
import { Decisions } from "./decisions.tsx";
import { Evidence } from "./evidence.tsx";
import { FileList } from "./file-list.tsx";
import { FileView } from "./file-view.tsx";
import { Questions } from "./questions.tsx";
import { Stepper } from "./stepper.tsx";
import { type BuildProps, useBuild, useLogs } from "./use-build.ts";

const PANES = {
  steps: { label: "Steps", hint: "The steps and the files" },
  work: { label: "Now", hint: "The step at hand, or the open file" },
  agent: { label: "Agent", hint: "What the agents do" },
};

function StepAtHand(props: BuildProps): ReactNode {
  const { state } = props;
  const form = formOf(state);
  if (form) return form === "answers" ? <Questions key={state.wait?.id} {...props} /> : <Decisions {...props} />;
  if (state.ended === "complete") return <Evidence {...props} />;
  if (state.ended || state.wait)
    return (
      <Placeholder icon={<CirclePause />} title="The build has stopped">
        <p>Nothing is lost. The agent's panel says how to go on, or go back to a step.</p>
      </Placeholder>
    );
  return (
    <Placeholder icon={<Spinner />} title={currentStep(state)?.label ?? "Starting"}>
      <p>You can leave this page. The build goes on, and waits when it needs you.</p>
    </Placeholder>
  );
}

/** The page of a task that builds a skill. */
export function BuilderPage({ view, isOffline }: { view: RunView; isOffline: boolean }): ReactNode {
  const { state } = view;
  const { data: build, error, refetch } = useBuild(state);
  const logs = useLogs(state);
  const path = usePlace().path ?? null;
  const [pane, setPane] = useState<keyof typeof PANES>("work");
  const composer = useRef<HTMLTextAreaElement>(null);
  const actions = useMemo(
    (): WorkbenchActions => ({
      open(opened) {
        goTo({ path: opened ?? undefined });
        setPane("work");
      },
      focusComposer() {
        flushSync(() => setPane("agent"));
        composer.current?.focus();
      },
      // A build runs no commands, and has no swarm or team.
      ...{ showOutput() {}, showSwarm() {}, showTeam() {}, showLive() {} },
    }),
    [],
  );
  const [name, status] = [state.skill?.about.name ?? "", statusOf(state)];
  const shown = (which: typeof pane): string => (pane === which ? "max-wide:flex-1" : "max-wide:hidden");

  function work(): ReactNode {
    if (!build) return <NotLoaded what="the build" error={error} retry={refetch} />;
    if (path === null) return <StepAtHand state={state} build={build} />;
    return (
      <div className="flex h-full flex-col">
        <div className="border-b p-1">
          <Button look="quiet" onClick={() => actions.open(null)}>
            <ArrowLeft />
            Back to the step
          </Button>
        </div>
        <div className="min-h-0 flex-1">
          <FileView key={path} {...{ state, build, path, logs }} />
        </div>
      </div>
    );
  }

  return (
    <WorkbenchContext value={actions}>
      <Shell
        title={waitsForPerson(status) ? `${statusLabel(status)} · ${name}` : name}
        status={<TaskStatusBar state={state} />}
      >
        <div className="flex h-full flex-col">
          <h1 className="sr-only">The skill {name}</h1>
          {isOffline && <OfflineLabel />}
          <Segmented
            aria-label="Pane"
            name="pane"
            choices={PANES}
            value={pane}
            onChange={(next) => setPane(next)}
            className="m-1.5 self-center wide:hidden"
          />
          <div className="flex min-h-0 flex-1">
            <nav
              aria-label="The build"
              className={`min-w-0 space-y-3 overflow-y-auto bg-panel p-1.5 wide:w-60 wide:shrink-0 wide:border-r ${shown("steps")}`}
            >
              <p className="truncate px-2 pt-0.5 font-medium">{name}</p>
              {build && <Stepper state={state} build={build} />}
              {build && <FileList files={build.files} logs={logs} openPath={path} />}
            </nav>
            <div className={`min-w-0 wide:flex-1 ${shown("work")}`}>{work()}</div>
            <div className={`min-w-0 wide:w-[clamp(18rem,25vw,24rem)] wide:shrink-0 wide:border-l ${shown("agent")}`}>
              <AgentPanel view={view} composer={composer} need={null} />
            </div>
          </div>
        </div>
      </Shell>
    </WorkbenchContext>
  );
}
