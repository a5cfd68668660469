import { ProjectView, WHOLE_PROJECT } from "@proofloop/engine/protocol";
import { TriangleAlert } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { count, repositoryName } from "../client/format.ts";
import { useRest } from "../client/rest.ts";
import { Shell } from "../shell/shell.tsx";
import { NotLoaded } from "../ui/placeholder.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { Badge, ErrorNote } from "../ui/state.tsx";
import { PANEL_TAB } from "../ui/tab.ts";
import { Agents } from "./agents.tsx";
import { Away } from "./away.tsx";
import { AddItem, Board } from "./board.tsx";
import { type ProjectProps, pathOf, TaskLink, When } from "./common.tsx";
import { AddIdea, Documents } from "./documents.tsx";
import { Figures } from "./figures.tsx";
import { AuditLog } from "./log.tsx";
import { PauseButton } from "./part-actions.tsx";
import { ProjectSettings } from "./project-settings.tsx";
import { Qa } from "./qa.tsx";
import { ReleaseButton } from "./release.tsx";
import { Schedules } from "./schedules.tsx";
import { Ticks } from "./ticks.tsx";

const TABS = [
  { name: "board", label: "Board", Content: Board },
  { name: "agents", label: "Agents", Content: Agents },
  { name: "documents", label: "Documents", Content: Documents },
  { name: "schedules", label: "Schedules", Content: Schedules },
  { name: "qa", label: "QA", Content: Qa },
  { name: "ticks", label: "Ticks", Content: Ticks },
  { name: "log", label: "Audit log", Content: AuditLog },
  { name: "settings", label: "Settings", Content: ProjectSettings },
];

function Heading({ project }: ProjectProps): ReactNode {
  const { repo, branch, autopilot, ticks, lastTickAt, tickMs } = project;
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 wrap-anywhere">
        <div className="flex items-center gap-2">
          <h1 title={repo} className="text-xl font-semibold tracking-tight">
            {repositoryName(repo)}
          </h1>
          <Badge tone={autopilot ? "running" : "waiting"}>{autopilot ? "On autopilot" : "Paused"}</Badge>
        </div>
        <p className="mt-0.5 text-muted tabular-nums">
          <code className="text-xs">{branch}</code> · {count(ticks, "tick")}
          {lastTickAt && (
            <>
              , the last at <When time={lastTickAt} />, the next at <When time={lastTickAt + tickMs} />
            </>
          )}
        </p>
      </div>
      <div className="flex flex-wrap gap-1.5">
        <ReleaseButton project={project} />
        <PauseButton project={project} what={WHOLE_PROJECT} />
        <AddIdea project={project} />
        <AddItem project={project} />
      </div>
    </div>
  );
}

function Blocks({ project: { blocks } }: ProjectProps): ReactNode {
  if (blocks.length === 0) return null;
  return (
    <section aria-label="Blocks" className="space-y-2 rounded-lg border border-waiting/40 bg-waiting/5 p-3">
      {blocks.map(({ key, message, since, taskId }) => (
        <div key={key} className="flex gap-2">
          <TriangleAlert className="mt-0.75 text-waiting" />
          <p className="min-w-0 space-x-2">
            <Sentence>{message}</Sentence>
            <When time={since} />
            <TaskLink id={taskId}>Open its task</TaskLink>
          </p>
        </div>
      ))}
    </section>
  );
}

function Dashboard({ project, error }: ProjectProps & { error: Error | null }): ReactNode {
  const wanted = useSearchParams().get("tab");
  const tab = TABS.find(({ name }) => name === wanted)?.name ?? "board";
  return (
    <div className="h-full space-y-4 overflow-y-auto px-2 py-4 wide:px-4">
      <Heading project={project} />
      <ErrorNote error={error} />
      <Blocks project={project} />
      <Away project={project} />
      <Figures project={project} />
      <Tabs.Root value={tab} onValueChange={(name) => history.replaceState(null, "", `?tab=${name}`)}>
        <Tabs.List aria-label="The project" className="flex flex-wrap gap-0.5 border-b pb-1.5">
          {TABS.map(({ name, label }) => (
            <Tabs.Trigger key={name} value={name} className={PANEL_TAB}>
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {TABS.map(({ name, Content }) => (
          <Tabs.Content key={name} value={name} className="space-y-3 pt-3">
            <Content project={project} />
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </div>
  );
}

export function ProjectPage({ id }: { id: string }): ReactNode {
  const { data, error, refetch } = useRest(pathOf({ id }), ProjectView);
  return (
    <Shell title={data ? repositoryName(data.repo) : "Project"}>
      {data ? (
        <Dashboard project={data} error={error} />
      ) : (
        <NotLoaded what="the project" error={error} retry={refetch} />
      )}
    </Shell>
  );
}
