"use client";

import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { Shell } from "../shell/shell.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { LoadFailure, Loading, Placeholder } from "../ui/placeholder.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { LIST_REFRESH_MS, TaskTable } from "./task-table.tsx";

const PAGE_SIZE = 50;

function TaskPages({ cursor }: { cursor: string | undefined }): ReactNode {
  const { data, error, refetch, dataUpdatedAt } = useQuery(
    api.tasks.queryOptions({ cursor, limit: PAGE_SIZE }, { refetchInterval: LIST_REFRESH_MS }),
  );
  if (!data) return error ? <LoadFailure what="the tasks" error={error} retry={refetch} /> : <Loading what="tasks" />;
  if (data.tasks.length === 0) {
    return (
      <Placeholder icon={<History />} title={cursor ? "No older tasks" : "No tasks yet"}>
        <p>Every task stays here with its change and its proof.</p>
        <ButtonLink href="/">Start a task</ButtonLink>
      </Placeholder>
    );
  }
  return (
    <>
      <TaskTable tasks={data.tasks} now={dataUpdatedAt} />
      <div className="flex flex-col items-center gap-3 p-4">
        <ErrorNote error={error} />
        {data.nextCursor && (
          <ButtonLink href={`/history?cursor=${encodeURIComponent(data.nextCursor)}`}>Older tasks</ButtonLink>
        )}
      </div>
    </>
  );
}

export function HistoryPage(): ReactNode {
  const cursor = useSearchParams().get("cursor") ?? undefined;
  return (
    <Shell title="History">
      <div className="flex h-full flex-col">
        <div className="flex h-9 shrink-0 items-center justify-between border-b px-2 wide:px-3">
          <h1 className="font-medium">History</h1>
          {cursor && <ButtonLink href="/history">Newest tasks</ButtonLink>}
        </div>
        <div key={cursor} className="min-h-0 flex-1 overflow-y-auto">
          <TaskPages cursor={cursor} />
        </div>
      </div>
    </Shell>
  );
}
