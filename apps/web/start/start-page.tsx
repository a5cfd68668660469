"use client";

import { isTrustedAs } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { LIST_REFRESH_MS } from "../client/refresh.ts";
import { TaskTable } from "../history/task-table.tsx";
import { Shell } from "../shell/shell.tsx";
import { NotLoaded } from "../ui/placeholder.tsx";
import { Connections } from "./connections.tsx";
import { SandboxSetup } from "./sandbox-setup.tsx";
import { TaskForm } from "./task-form.tsx";
import { TourCard, TourLink } from "./tour-offer.tsx";
import { TrustNote } from "./trust-note.tsx";

const TASKS_SHOWN = 5;

function StartContent(): ReactNode {
  const overview = useQuery(api.overview.queryOptions());
  const recent = useQuery(api.tasks.queryOptions({ limit: TASKS_SHOWN }, { refetchInterval: LIST_REFRESH_MS }));
  if (!overview.data) return <NotLoaded what="this page" error={overview.error} retry={overview.refetch} />;
  const { providers, defaultModel, sandbox, user } = overview.data;
  const mayStart = isTrustedAs(user, "builder");
  const tasks = recent.data?.tasks ?? [];
  const connections = (
    <div id="models">
      <Connections providers={providers} />
    </div>
  );
  return (
    <div className="h-full overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-8 px-4 py-6 wide:py-14">
        <div className="flex flex-col gap-4">
          <div>
            <h1 className="text-xl font-semibold tracking-tight">What should change?</h1>
            <p className="mt-1 text-muted">
              Agents work on a copy, your own checks prove the change, and you get a branch.
            </p>
          </div>
          {sandbox.kind === null && <SandboxSetup sandbox={sandbox} />}
          {mayStart && providers.length === 0 && <TourCard />}
          {mayStart ? <TaskForm defaultModel={defaultModel} /> : <TrustNote trustLevel={user.trustLevel} />}
          {mayStart && providers.length > 0 && <TourLink />}
        </div>
        {providers.length === 0 && connections}
        {tasks.length > 0 && (
          <section aria-labelledby="recent-tasks">
            <div className="flex justify-between border-b pb-2">
              <h2 id="recent-tasks" className="font-medium">
                Recent tasks
              </h2>
              <Link href="/history" className="text-muted hover:text-ink">
                All tasks
              </Link>
            </div>
            <TaskTable tasks={tasks} now={recent.dataUpdatedAt} brief />
          </section>
        )}
        {providers.length > 0 && connections}
        {sandbox.kind === "none" && <SandboxSetup sandbox={sandbox} />}
      </div>
    </div>
  );
}

export function StartPage(): ReactNode {
  return (
    <Shell title="New task">
      <StartContent />
    </Shell>
  );
}
