import { z } from "zod";
import { Verdict } from "./proof.ts";
import { isAtRest, Status, Task, waitsForPerson } from "./task.ts";

const MAX_PERIODS = 100;
const LAST_TIME = Date.UTC(9999, 0);

const Time = z.coerce.number().int().min(0).max(LAST_TIME);

export const StatusFilter = z.enum(["waiting", "working", ...Status.options]);
export type StatusFilter = z.infer<typeof StatusFilter>;

export function statusesOf(filter: StatusFilter): Status[] {
  if (filter === "waiting") return Status.options.filter(waitsForPerson);
  return filter === "working" ? Status.options.filter((status) => !isAtRest(status)) : [filter];
}

export const TaskFilter = z.object({
  q: z.string().max(200).optional().describe("Words that must all be in the title, name, repository or ref."),
  status: StatusFilter.optional().describe("waiting is any wait for a person, and working is any task under way."),
  verdict: Verdict.optional().describe("That of the latest proof."),
  repo: z.string().max(4096).optional().describe("The repository, exactly as the task was given it."),
  since: Time.optional().describe("Started at or after this time, in milliseconds."),
  until: Time.optional().describe("Started before this time, in milliseconds."),
});
export type TaskFilter = z.infer<typeof TaskFilter>;

/** A task as a list shows it. */
export const HistoryRow = Task.pick({
  id: true,
  name: true,
  title: true,
  status: true,
  repo: true,
  model: true,
  scripted: true,
  tokensUsed: true,
  cost: true,
  createdAt: true,
}).extend({
  verdict: Verdict.nullable(),
  /** When it took its status, or began its present wait. */
  changedAt: z.number(),
});
export type HistoryRow = z.infer<typeof HistoryRow>;

export interface HistoryPage {
  rows: HistoryRow[];
  nextCursor: string | null;
}

/** The caller cuts time into periods, because only it knows where its days begin. */
export const PeriodQuery = z.object({
  filter: TaskFilter,
  edges: z
    .array(Time)
    .min(2)
    .max(MAX_PERIODS + 1)
    .refine((edges) => edges.every((edge, place) => edge > (edges[place - 1] ?? -1)), "must rise"),
});
export type PeriodQuery = z.infer<typeof PeriodQuery>;

/** The tasks that were started in one stretch of time. */
export interface Period {
  start: number;
  end: number;
  tasks: number;
  /** Of the tasks whose model has a known price. */
  cost: number;
  unpriced: number;
  verdicts: Partial<Record<Verdict, number>>;
}

export interface Attention {
  /** How many tasks wait for the person. */
  waiting: number;
  /** When any task's status last changed. */
  changedAt: number;
  /** The latest waits and endings of the last day, without cancellations and the endings of a batch's tasks. */
  news: HistoryRow[];
}
