import { CloudOff, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { BuilderPage } from "../builder/builder-page.tsx";
import { Shell } from "../shell/shell.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Loading, Placeholder } from "../ui/placeholder.tsx";
import { SpendingContext } from "./agent/meter.tsx";
import { useRun } from "./log/use-run.ts";
import { Workbench } from "./workbench.tsx";

export function TaskPage({ id }: { id: string }): ReactNode {
  const { view, connection } = useRun(id);
  if (connection === "not_found") {
    return (
      <Shell title="Task not found">
        <Placeholder icon={<SearchX />} title="There is no such task">
          <p>The link may be cut short, or the task has been deleted or is someone else's.</p>
          <ButtonLink href="/history">See all tasks</ButtonLink>
        </Placeholder>
      </Shell>
    );
  }
  if (view) {
    const Page = view.state.skill ? BuilderPage : Workbench;
    return (
      <SpendingContext value={view.spending}>
        <Page view={view} isOffline={connection === "offline"} />
      </SpendingContext>
    );
  }
  return (
    <Shell title="Task">
      {connection === "offline" ? (
        <Placeholder icon={<CloudOff />} title="The server can't be reached">
          <p>Check that Proofloop is running. This page keeps trying.</p>
        </Placeholder>
      ) : (
        <Loading what="the task" />
      )}
    </Shell>
  );
}
