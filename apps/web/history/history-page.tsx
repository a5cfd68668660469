"use client";

import { ChartColumn, Download } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useIsWide } from "../client/browser.ts";
import { useStoredText } from "../client/storage.ts";
import { useCommands } from "../shell/commands.ts";
import { Shell } from "../shell/shell.tsx";
import { Button, buttonClass } from "../ui/button.tsx";
import { cursorOf, exportAddress, filterOf } from "./address.ts";
import { FilterBar } from "./filter-bar.tsx";
import { TaskList } from "./task-list.tsx";
import { focusRow } from "./task-table.tsx";

const FORMATS = ["csv", "jsonl"] as const;

export function HistoryPage(): ReactNode {
  const address = useSearchParams();
  const filter = filterOf(address, Date.now());
  const cursor = cursorOf(address);
  const isWide = useIsWide();
  const [charts, setCharts] = useStoredText("history-charts");
  const isInbox = filter.status === "waiting";
  const showsCharts = !isInbox && (charts === "" ? isWide : charts === "shown");
  const title = isInbox ? "Needs you" : "History";
  useCommands([
    { title: "Next task", group: "Go to", keys: "j", run: () => focusRow(1) },
    { title: "Previous task", group: "Go to", keys: "k", run: () => focusRow(-1) },
  ]);
  return (
    <Shell title={title}>
      <div className="flex h-full flex-col">
        <div className="flex h-9 shrink-0 items-center border-b pr-1 pl-2 wide:pl-3">
          <h1 className="flex-1 font-medium">{title}</h1>
          {!isInbox && (
            <Button
              look="quiet"
              aria-pressed={showsCharts}
              className="aria-pressed:text-ink"
              onClick={() => setCharts(showsCharts ? "hidden" : "shown")}
            >
              <ChartColumn />
              Charts
            </Button>
          )}
          {FORMATS.map((format) => (
            <a
              key={format}
              download
              href={exportAddress(filter, format)}
              aria-label={`Export as ${format.toUpperCase()}`}
              title="Export every task that matches"
              className={buttonClass("quiet")}
            >
              <Download />
              {format.toUpperCase()}
            </a>
          ))}
        </div>
        <FilterBar filter={filter} days={address.get("days") ?? ""} />
        <div key={cursor} className="relative min-h-0 flex-1 overflow-y-auto">
          <TaskList filter={filter} cursor={cursor} showsCharts={showsCharts} />
        </div>
      </div>
    </Shell>
  );
}
