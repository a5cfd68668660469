import type { Period, TaskFilter, Verdict } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { count, formatCost } from "../client/format.ts";
import { ErrorNote } from "../ui/state.tsx";
import { BarChart } from "./bar-chart.tsx";
import { chartEdges, spanLabel } from "./calendar.ts";

const VERDICTS: [Verdict, string][] = [
  ["proven", "bg-good"],
  ["passing", "bg-faint"],
  ["unchecked", "bg-edge"],
  ["disputed", "bg-attention"],
  ["failed", "bg-bad"],
];

function sum(periods: Period[], amountOf: (period: Period) => number): number {
  return periods.reduce((total, period) => total + amountOf(period), 0);
}

function costText(periods: Period[]): string {
  const unpriced = sum(periods, (period) => period.unpriced);
  const text = `${formatCost(sum(periods, ({ cost }) => cost))} for ${count(sum(periods, ({ tasks }) => tasks) - unpriced, "task")}`;
  return unpriced > 0 ? `${text}, and ${unpriced.toLocaleString("en")} with no known price` : text;
}

function verdictCounts(periods: Period[]): { text: string; className: string }[] {
  return VERDICTS.flatMap(([verdict, className]) => {
    const amount = sum(periods, ({ verdicts }) => verdicts[verdict] ?? 0);
    return amount > 0 ? [{ text: `${amount.toLocaleString("en")} ${verdict}`, className }] : [];
  });
}

export function Charts({ filter }: { filter: TaskFilter }): ReactNode {
  const edges = chartEdges(filter, Date.now());
  const { data: periods, error } = useQuery(
    api.historyPeriods.queryOptions({ filter, edges }, { placeholderData: keepPreviousData }),
  );
  if (!periods) {
    return (
      <div className="h-32 border-b p-3">
        <ErrorNote error={error} />
      </div>
    );
  }
  const legend = verdictCounts(periods).map(({ text, className }) => (
    <span key={className} className="flex items-center gap-1.5">
      <span className={`size-2 rounded-xs ${className}`} />
      {text}
    </span>
  ));
  const labelled = periods.map((period) => ({ ...period, label: spanLabel(period.start, period.end) }));
  const span = spanLabel(periods[0]?.start ?? 0, periods.at(-1)?.end ?? 1);
  return (
    <section aria-label="Charts" className="grid border-b max-wide:divide-y wide:grid-cols-2 wide:divide-x">
      <BarChart
        title="Cost"
        summary={`${span}: ${costText(periods)}`}
        format={formatCost}
        bars={labelled.map((period) => ({
          label: period.label,
          text: costText([period]),
          parts: [{ amount: period.cost, className: "bg-faint" }],
        }))}
      />
      <BarChart
        title="Verdicts"
        summary={legend.length > 0 ? legend : "No proofs"}
        format={(amount) => amount.toLocaleString("en")}
        bars={labelled.map((period) => ({
          label: period.label,
          text:
            verdictCounts([period])
              .map(({ text }) => text)
              .join(", ") || "no proofs",
          parts: VERDICTS.map(([verdict, className]) => ({ amount: period.verdicts[verdict] ?? 0, className })),
        }))}
      />
    </section>
  );
}
