import type { Amount, Corrections, Limit, Role } from "../../protocol/index.ts";
import type { RunState } from "../state.ts";
import { dayOf, monthOf, spentBy, spentIn } from "./ledger.ts";
import type { ProjectState } from "./state.ts";

type Measure = keyof Amount;
const MEASURES: Measure[] = ["tokens", "cost"];
const FIELDS = { tokens: "budget_limit", cost: "max_cost" } as const;

/** Less than this could not pay for one model call. */
const LEAST_GRANT: Amount = { tokens: 4000, cost: 0.02 };
const USUAL_GRANT: Amount = { tokens: 50_000, cost: 0.5 };
/** A run's limit can be raised but not taken away. */
const NO_LIMIT: Amount = { tokens: 1e15, cost: 1e9 };

/** A project with the runs of its jobs, at one moment. */
export interface Scene {
  project: ProjectState;
  runs: ReadonlyMap<string, RunState>;
  now: number;
}

interface Budget {
  name: string;
  limit: Limit | undefined;
  period: string;
  /** Undefined for all of them. */
  role?: Role;
}

/** What a run may still spend. */
function remainder(run: RunState, measure: Measure): number {
  const limit = run.options[FIELDS[measure]] ?? NO_LIMIT[measure];
  return limit === NO_LIMIT[measure] ? Number.POSITIVE_INFINITY : Math.max(0, limit - spentBy(run)[measure]);
}

function budgetsOf({ project: { settings }, now }: Scene, role: Role): Budget[] {
  const day = dayOf(now, settings.timezone);
  return [
    { name: "The daily budget", limit: settings.budget.daily, period: day },
    { name: "The monthly budget", limit: settings.budget.monthly, period: monthOf(day) },
    { name: `The ${role} agent's daily budget`, limit: settings.agents[role]?.daily, period: day, role },
  ];
}

/** What the ledger does not hold yet: each run's latest spending, and what the others may go on to spend. */
function promised({ project, runs }: Scene, { role }: Budget, measure: Measure, own: RunState | null): number {
  const amounts = [...project.jobs.values()].map((job) => {
    const run = runs.get(job.taskId);
    if (!run || (role && job.role !== role)) return 0;
    const open = run.ended || run.id === own?.id ? 0 : remainder(run, measure);
    return spentBy(run)[measure] - job.spent[measure] + (Number.isFinite(open) ? open : 0);
  });
  return amounts.reduce((sum, amount) => sum + amount, 0);
}

/** The tightest budget in one measure. */
function leftOf(
  scene: Scene,
  role: Role,
  measure: Measure,
  own: RunState | null,
): { name: string; left: number } | undefined {
  return budgetsOf(scene, role)
    .flatMap((budget) => {
      const limit = budget.limit?.[measure];
      if (limit === undefined) return [];
      const spent = spentIn(scene.project.ledger, budget.period, budget.role && [budget.role])[measure];
      const shown = measure === "cost" ? `$${limit}` : `${limit.toLocaleString("en")} tokens`;
      return { name: `${budget.name} of ${shown}`, left: limit - spent - promised(scene, budget, measure, own) };
    })
    .sort((one, other) => one.left - other.left)[0];
}

/**
 * The limits to start or wake a run with, or the budget that rules it out. The engine holds each run to its own
 * limits before every call, and all runs' limits together never pass a budget, so neither does the spending.
 * A run gets half of what is left, so that one agent can't starve the others, and more once it has used that.
 */
export function grant(scene: Scene, role: Role, run: RunState | null): { limits: Corrections } | { exhausted: string } {
  const isStarved = run?.ended === "error" && run.error?.code === "budget_exceeded";
  const limits: Corrections = {};
  const cramped: string[] = [];
  let hasGrown = false;
  for (const measure of MEASURES) {
    const tightest = leftOf(scene, role, measure, run);
    const had = run ? remainder(run, measure) : Number.POSITIVE_INFINITY;
    if (!tightest) {
      if (Number.isFinite(had)) [limits[FIELDS[measure]], hasGrown] = [NO_LIMIT[measure], true];
      continue;
    }
    if (tightest.left < LEAST_GRANT[measure]) return { exhausted: tightest.name };
    const wish = Math.max(tightest.left / 2, USUAL_GRANT[measure] + (isStarved && Number.isFinite(had) ? 2 * had : 0));
    const amount = Math.min(tightest.left, wish);
    const total = amount + (run ? spentBy(run)[measure] : 0);
    limits[FIELDS[measure]] = measure === "tokens" ? Math.floor(total) : total;
    if (amount > had + LEAST_GRANT[measure] / 100) hasGrown = true;
    else cramped.push(tightest.name);
  }
  return isStarved && !hasGrown && cramped[0] ? { exhausted: cramped[0] } : { limits };
}

/** True once a budget has been set or lowered under a run that is at work. */
export function isOverfunded(scene: Scene, role: Role, run: RunState): boolean {
  return MEASURES.some((measure) => {
    const tightest = leftOf(scene, role, measure, run);
    return tightest !== undefined && remainder(run, measure) > tightest.left + LEAST_GRANT[measure] / 100;
  });
}
