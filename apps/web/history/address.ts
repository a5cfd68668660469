import { PageQuery, TaskFilter } from "@proofloop/engine/protocol";
import { dayStart, parseDay } from "./calendar.ts";

export const INBOX = "/history?status=waiting";
export const RECENT_DAYS: Record<string, string> = {
  1: "Today",
  7: "Last 7 days",
  30: "Last 30 days",
  90: "Last 90 days",
};

type Changes = Partial<Record<"q" | "status" | "verdict" | "repo" | "days" | "from" | "to" | "cursor", string>>;

/** A value that means nothing is left out, so the controls always show the filter that is in force. */
export function filterOf(address: URLSearchParams, now: number): TaskFilter {
  const { q, status, verdict, repo } = TaskFilter.shape;
  const given = (name: string): string | undefined => address.get(name) || undefined;
  const days = given("days") ?? "";
  const lastDay = parseDay(address.get("to"));
  return {
    q: q.safeParse(given("q")).data,
    status: status.safeParse(given("status")).data,
    verdict: verdict.safeParse(given("verdict")).data,
    repo: repo.safeParse(given("repo")).data,
    since: Object.hasOwn(RECENT_DAYS, days) ? dayStart(now, 1 - Number(days)) : parseDay(address.get("from")),
    until: lastDay && dayStart(lastDay, 1),
  };
}

export function cursorOf(address: URLSearchParams): number | undefined {
  return PageQuery.shape.cursor.safeParse(address.get("cursor") ?? undefined).data;
}

/** Any change of filter goes back to the first page. Next follows the browser's history, and asks the server nothing. */
export function changeAddress(changes: Changes, how: "pushState" | "replaceState" = "pushState"): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries({ cursor: "", ...changes })) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history[how](null, "", url);
}

export function clearFilters(): void {
  history.pushState(null, "", location.pathname);
}

export function usedFilters(filter: TaskFilter): [string, string][] {
  return Object.entries(filter).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
}

export function exportAddress(filter: TaskFilter, format: "csv" | "jsonl"): string {
  return `/api/agent/tasks/export?${new URLSearchParams([...usedFilters(filter), ["format", format]])}`;
}
