import type { Verdict } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { capitalize, count, formatCost, formatTokens } from "../client/format.ts";
import { LIST_REFRESH_MS } from "../client/refresh.ts";
import type { BatchRow, BatchView } from "../server/trpc/batch-rows.ts";
import { Shell } from "../shell/shell.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { NotLoaded, Placeholder } from "../ui/placeholder.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { BatchActions } from "./batch-actions.tsx";
import { BatchTasks } from "./batch-tasks.tsx";
import { endedOf, PHASES, ProgressBar } from "./progress.tsx";

const RUNNING_REFRESH_MS = 2000;
const VERDICTS: Verdict[] = ["proven", "passing", "unchecked", "disputed", "failed"];

interface Filter {
  /** The address's `show`. */
  name: string | null;
  label: string;
  colour?: string;
  keeps(task: BatchRow): boolean;
}

const EVERY: Filter = { name: null, label: "All", keeps: () => true };
const BY_PHASE = PHASES.map(
  ({ statuses, ...phase }): Filter => ({ ...phase, keeps: ({ status }) => statuses.includes(status) }),
);
const BY_VERDICT = VERDICTS.map(
  (name): Filter => ({ name, label: capitalize(name), keeps: ({ verdict }) => verdict === name }),
);

interface FiltersProps {
  label: string;
  filters: Filter[];
  chosen: Filter;
  tasks: BatchRow[];
}

/** The counts, each of which narrows the table to its tasks. */
function Filters({ label, filters, chosen, tasks }: FiltersProps): ReactNode {
  const offered = filters
    .map((filter) => ({ filter, size: tasks.filter(filter.keeps).length }))
    .filter(({ filter, size }) => size > 0 || filter === chosen);
  if (offered.length === 0) return null;
  return (
    <fieldset aria-label={label} className="flex flex-wrap items-center gap-0.5">
      <span className="caption mr-1.5">{label}</span>
      {offered.map(({ filter, size }) => (
        <button
          key={filter.name}
          type="button"
          aria-pressed={filter === chosen}
          onClick={() => history.replaceState(null, "", filter.name ? `?show=${filter.name}` : location.pathname)}
          className="flex h-6 items-center gap-1.5 rounded-md px-2 text-xs font-medium text-muted hover:text-ink aria-pressed:bg-hover aria-pressed:text-ink"
        >
          {filter.colour && <span className={`size-2 rounded-full ${filter.colour}`} />}
          {filter.label} <span className="text-ink tabular-nums">{size}</span>
        </button>
      ))}
    </fieldset>
  );
}

function BatchContent({ batch, error }: { batch: BatchView; error: { message: string } | null }): ReactNode {
  const { title, counts, tasks, tokensUsed, cost, concurrency } = batch;
  const show = useSearchParams().get("show");
  const chosen = [...BY_PHASE, ...BY_VERDICT].find(({ name }) => name === show) ?? EVERY;
  const shown = tasks.filter(chosen.keeps);
  const figures = [
    `${endedOf(counts)} of ${count(tasks.length, "task")} ended`,
    concurrency && `${concurrency} at a time`,
    `${formatTokens(tokensUsed)} tokens`,
    cost === null ? "price unknown" : formatCost(cost),
  ];
  return (
    <div className="h-full overflow-y-auto">
      <div className="flex flex-col gap-3 border-b px-2 pt-4 pb-3 wide:px-3">
        <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
          <div className="min-w-0">
            <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            <p className="mt-0.5 text-muted tabular-nums">{figures.filter(Boolean).join(" · ")}</p>
          </div>
          <BatchActions batch={batch} />
        </div>
        <ProgressBar counts={counts} />
        <div className="flex flex-wrap justify-between gap-x-6 gap-y-1">
          <Filters label="Status" filters={[EVERY, ...BY_PHASE]} chosen={chosen} tasks={tasks} />
          <Filters label="Proof" filters={BY_VERDICT} chosen={chosen} tasks={tasks} />
        </div>
        <ErrorNote error={error} />
      </div>
      <BatchTasks tasks={shown} />
      {shown.length === 0 && (
        <p className="p-6 text-center text-muted">
          {tasks.length === 0 ? "Every task of this batch has been deleted." : "No task matches this filter."}
        </p>
      )}
    </div>
  );
}

export function BatchPage({ id }: { id: string }): ReactNode {
  const { data, error, refetch } = useQuery(
    api.batch.queryOptions(
      { id },
      { refetchInterval: ({ state }) => (state.data?.done === false ? RUNNING_REFRESH_MS : LIST_REFRESH_MS) },
    ),
  );
  if (error?.data?.code === "NOT_FOUND") {
    return (
      <Shell title="Batch not found">
        <Placeholder icon={<SearchX />} title="There is no such batch">
          <p>The link may be cut short, or the batch is someone else's.</p>
          <ButtonLink href="/batches">See your batches</ButtonLink>
        </Placeholder>
      </Shell>
    );
  }
  return (
    <Shell title={data?.title ?? "Batch"}>
      {data ? (
        <BatchContent batch={data} error={error} />
      ) : (
        <NotLoaded what="the batch" error={error} retry={refetch} />
      )}
    </Shell>
  );
}
