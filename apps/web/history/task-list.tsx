import { isAtRest, type TaskFilter } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { History, Inbox, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { LIST_REFRESH_MS } from "../client/refresh.ts";
import { useIsTrustedAs } from "../client/user.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Loading, NotLoaded, Placeholder } from "../ui/placeholder.tsx";
import { changeAddress, clearFilters, usedFilters } from "./address.ts";
import { Charts } from "./charts.tsx";
import { TaskTable } from "./task-table.tsx";

const PAGE_SIZE = 50;
/** With nothing under way only the ages move, since a change of status has the list read at once. */
const RESTING_REFRESH_MS = 60_000;

function Nothing({ filter, cursor }: { filter: TaskFilter; cursor: number | undefined }): ReactNode {
  const used = usedFilters(filter).length;
  if (!cursor && used === 0) {
    return (
      <Placeholder icon={<History />} title="No tasks yet">
        <p>Every task stays here with its change and its proof.</p>
        <ButtonLink href="/">Start a task</ButtonLink>
      </Placeholder>
    );
  }
  if (!cursor && used === 1 && filter.status === "waiting") {
    return (
      <Placeholder icon={<Inbox />} title="Nothing needs you">
        <p>A task comes here when it waits for an approval, a review, an answer or a key.</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder icon={<SearchX />} title={cursor ? "No older tasks" : "No task matches"}>
      <Button className="text-ink" onClick={clearFilters}>
        Show all tasks
      </Button>
    </Placeholder>
  );
}

interface TaskListProps {
  filter: TaskFilter;
  cursor: number | undefined;
  showsCharts: boolean;
}

export function TaskList({ filter, cursor, showsCharts }: TaskListProps): ReactNode {
  const mayStart = useIsTrustedAs("builder");
  const { data, error, refetch, dataUpdatedAt, isPlaceholderData } = useQuery(
    api.history.queryOptions(
      { ...filter, cursor, limit: PAGE_SIZE },
      {
        placeholderData: keepPreviousData,
        refetchInterval: ({ state }) =>
          !state.error && state.data?.rows.every(({ status }) => isAtRest(status))
            ? RESTING_REFRESH_MS
            : LIST_REFRESH_MS,
      },
    ),
  );
  // The activity bar asks far more often, so it is the first to know that the server is gone.
  const outage = useQuery(api.attention.queryOptions(undefined, { enabled: false })).error ?? error;
  if (!data) return <NotLoaded what="the tasks" error={error} retry={refetch} />;
  const { rows, nextCursor } = data;
  if (rows.length === 0)
    return isPlaceholderData ? <Loading what="tasks" /> : <Nothing filter={filter} cursor={cursor} />;
  return (
    <div aria-busy={isPlaceholderData}>
      {outage && (
        <p role="alert" className="sticky top-0 z-10 border-b bg-panel px-3 py-1.5 text-xs text-waiting">
          This list may be out of date. {outage.message}
        </p>
      )}
      {showsCharts && <Charts filter={filter} />}
      <TaskTable tasks={rows} now={dataUpdatedAt || Date.now()} offersAgain={mayStart} />
      <div className="flex justify-center gap-2 p-4">
        {cursor && <Button onClick={() => changeAddress({})}>Newest tasks</Button>}
        {nextCursor && <Button onClick={() => changeAddress({ cursor: nextCursor })}>Older tasks</Button>}
      </div>
    </div>
  );
}
