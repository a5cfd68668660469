import {
  type AgentView,
  type Criterion,
  type ProjectSummary,
  type ProjectView,
  Role,
  WHOLE_PROJECT,
} from "../../protocol/index.ts";
import type { Scene } from "./funds.ts";
import { dayOf, monthOf, spentIn } from "./ledger.ts";
import { isPaused, type ProjectState } from "./state.ts";

/** What each agent has where its project says nothing. */
export type Roster = Record<Role, { workflow: string; model?: string; pass: Criterion[] }>;

export function modelOf({ settings }: ProjectState, roster: Roster, role: Role): string | null {
  return settings.agents[role]?.model ?? settings.model ?? roster[role].model ?? null;
}

export function criteriaOf({ settings }: ProjectState, roster: Roster, role: Role): Criterion[] {
  return settings.agents[role]?.pass ?? roster[role].pass;
}

export function summaryOf({ id, name, repo, branch, paused, items, blocks }: ProjectState): ProjectSummary {
  const counts: ProjectSummary["counts"] = {};
  for (const { status } of items.values()) counts[status] = (counts[status] ?? 0) + 1;
  return { id, name, repo, branch, autopilot: !paused.has(WHOLE_PROJECT), counts, blocks: [...blocks.values()] };
}

function statusOf({ project, runs }: Scene, role: Role): AgentView["status"] {
  const own = [...project.jobs.values()].flatMap((job) => (job.role === role && runs.get(job.taskId)) || []);
  if (isPaused(project, role)) return "paused";
  if (own.some(({ errand }) => errand?.halt === "stuck")) return "stuck";
  const blocks = [...project.blocks.values()].filter((block) => block.role === role && block.kind !== "failure");
  if (own.some(({ id }) => !blocks.some(({ taskId, kind }) => taskId === id || kind === "budget"))) return "working";
  return blocks.length > 0 ? "blocked" : "idle";
}

function agentView(scene: Scene, roster: Roster, role: Role): AgentView {
  const { project, runs, now } = scene;
  const jobs = [...project.jobs.values()].filter((job) => job.role === role && job.isStarted);
  const beats = jobs.map(({ taskId }) => runs.get(taskId)?.errand?.progressAt ?? 0);
  const spent = spentIn(project.ledger, dayOf(now, project.settings.timezone), [role]);
  return {
    name: role,
    status: statusOf(scene, role),
    work: jobs.map(({ taskId, subject, kind }) => ({ taskId, about: kind === "audit" ? kind : subject })),
    lastHeartbeat: Math.max(project.heartbeats[role] ?? 0, ...beats) || null,
    model: modelOf(project, roster, role),
    pass: criteriaOf(project, roster, role),
    today: { spent, limit: project.settings.agents[role]?.daily ?? {} },
  };
}

type FromTicks = Pick<ProjectView, "ticks" | "lastTickAt" | "tickMs" | "schedules"> &
  Pick<ProjectView["rates"], "ticksOnTime">;

export function viewOf(scene: Scene, roster: Roster, { ticksOnTime, ...timing }: FromTicks): ProjectView {
  const { project, now } = scene;
  const { mainBranch, verified, unreleased, settings, tally, qa, ledger } = project;
  const day = dayOf(now, settings.timezone);
  return {
    ...summaryOf(project),
    ...timing,
    ...{ mainBranch, verified, unreleased, settings },
    items: [...project.items.values()],
    documents: [...project.documents.values()],
    paused: [...project.paused],
    agents: Role.options.map((role) => agentView(scene, roster, role)),
    qa: { passes: qa.passes, findings: qa.findings, reports: qa.reports },
    spending: {
      daily: { spent: spentIn(ledger, day), limit: settings.budget.daily ?? {} },
      monthly: { spent: spentIn(ledger, monthOf(day)), limit: settings.budget.monthly ?? {} },
    },
    rates: {
      unaided: { count: tally.unaided, of: tally.ended },
      neededPerson: { count: tally.neededPerson, of: tally.ended },
      claimsRefuted: { count: tally.claims.refuted, of: tally.claims.made },
      ticksOnTime,
    },
  };
}
