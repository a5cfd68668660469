/** Days as the browser's time zone has them, which are not all 24 hours long. */
export function dayStart(time: number, daysLater = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

/** As a date field holds it. */
export function dayText(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function parseDay(text: string | null): number | undefined {
  const time = /^2\d{3}-\d\d-\d\d$/.test(text ?? "") ? new Date(`${text}T00:00`).getTime() : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

const MOST_BARS = 92;
const USUAL_DAYS = 30;
const DAY_MS = 86_400_000;

/** Where a chart's bars begin and end: a day each, or as many whole weeks as it takes to fit. */
export function chartEdges({ since, until }: { since?: number; until?: number }, now: number): number[] {
  const end = until ?? dayStart(now, 1);
  const start = since ?? dayStart(end, -USUAL_DAYS);
  const days = Math.max(1, Math.round((end - start) / DAY_MS));
  const step = days <= MOST_BARS ? 1 : 7 * Math.ceil(days / 7 / MOST_BARS);
  return Array.from({ length: Math.ceil(days / step) + 1 }, (_, place) =>
    dayStart(start, Math.min(place * step, days)),
  );
}

export function spanLabel(start: number, end: number): string {
  const year = new Date(start).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return new Intl.DateTimeFormat("en", { year, month: "short", day: "numeric" }).formatRange(start, end - 1);
}
