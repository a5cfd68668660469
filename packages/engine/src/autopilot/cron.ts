import { Cron } from "croner";
import { LRUCache } from "lru-cache";
import { messageOf, Problem } from "../protocol/index.ts";

/** Each tick asks again about the same few, and working in a time zone is slow. */
const known = new LRUCache<string, { time: number | null }>({ max: 1000 });

/** Null when the line names no later time. */
export function nextTime({ cron, timezone }: { cron: string; timezone: string }, after: number): number | null {
  const key = JSON.stringify([cron, timezone, after]);
  const next = known.get(key) ?? {
    time: new Cron(cron, { timezone, mode: "5-part" }).nextRun(new Date(after))?.getTime() ?? null,
  };
  known.set(key, next);
  return next.time;
}

export function requireCron(cron: string, timezone: string): void {
  let cause = "It names no time that is still to come.";
  try {
    if (nextTime({ cron, timezone }, Date.now()) !== null) return;
  } catch (error) {
    cause = messageOf(error).replace(/^CronPattern: /, "");
  }
  throw new Problem(
    "invalid_input",
    `"${cron}" is not a cron line: give a minute, an hour, a day, a month and a weekday, as in 0 3 * * 1-5. ${cause}`,
  );
}
