import { type Amount, type ProjectEventOf, Role } from "../../protocol/index.ts";
import { totalTokens } from "../budget.ts";
import { type RunState, withEntry } from "../state.ts";
import type { Ledger, ProjectState } from "./state.ts";

export const NOTHING: Amount = { tokens: 0, cost: 0 };

export function plus(one: Amount, other: Amount): Amount {
  return { tokens: one.tokens + other.tokens, cost: one.cost + other.cost };
}

export function spentBy({ usage, cost }: RunState): Amount {
  return { tokens: totalTokens(usage), cost: cost ?? 0 };
}

/** Making one takes far longer than using it. */
const calendars = new Map<string, Intl.DateTimeFormat>();

/** As in 2027-01-31. */
export function dayOf(time: number, timeZone: string): string {
  const calendar = calendars.get(timeZone) ?? new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short" });
  calendars.set(timeZone, calendar);
  return calendar.format(time);
}

export function monthOf(day: string): string {
  return day.slice(0, "2027-01".length);
}

/** `period` is a day or a month. */
export function spentIn(ledger: Ledger, period: string, roles: readonly Role[] = Role.options): Amount {
  const days = [...ledger].filter(([day]) => day.startsWith(period));
  return days.flatMap(([, byRole]) => roles.map((role) => byRole[role] ?? NOTHING)).reduce(plus, NOTHING);
}

export function withSpending(project: ProjectState, { taskId, amount, day }: ProjectEventOf<"spent">): ProjectState {
  const job = project.jobs.get(taskId);
  if (!job) return project;
  const ledger = new Map([...project.ledger].filter(([earlier]) => earlier >= monthOf(day)));
  ledger.set(day, { ...ledger.get(day), [job.role]: plus(spentIn(ledger, day, [job.role]), amount) });
  return { ...project, ledger, jobs: withEntry(project.jobs, taskId, { ...job, spent: plus(job.spent, amount) }) };
}
