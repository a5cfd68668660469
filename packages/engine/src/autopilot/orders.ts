import { labelOf } from "../core/autopilot/blocks.ts";
import type { Job, ProjectState } from "../core/autopilot/state.ts";
import { required } from "../core/state.ts";
import {
  type Duty,
  MAX_CHECKS,
  type ProjectDocument,
  shortCommit,
  startOf,
  type TaskOptions,
} from "../protocol/index.ts";
import type { Beat } from "./beat.ts";
import { readSpec } from "./spec-text.ts";

const AUDIT_WORKFLOW = "autopilot-audit";
/** Each audit runs them all, so only the latest completed items' criteria are kept up. */
const MOST_GUARDED = 50;
const QUOTED_CHARACTERS = 20_000;

/** What sets one job's run apart from another's. */
export interface Order {
  options: Partial<TaskOptions>;
  duty?: Partial<Duty>;
}

/** Only a build needs the checks on its base, and only an agent that runs commands needs the setup. */
const READING = { checks: [], setup: "" };

export function guardedCriteria({ items }: ProjectState): string[] {
  const completed = [...items.values()]
    .filter(({ status }) => status === "completed")
    .sort((a, b) => b.changedAt - a.changedAt);
  return [...new Set(completed.flatMap(({ checks }) => checks))].slice(0, MOST_GUARDED);
}

function buildOrder({ project, installation }: Beat, { subject }: Job): Order {
  const item = required(project.items.get(subject), "item");
  const { settings, tip, branch } = project;
  const spec = readSpec(project.documents.get(item.ref ?? "")?.text ?? "");
  const requirements = item.requirements.flatMap((id) => spec.requirements.get(id) ?? []);
  const checks = [...new Set([...item.checks, ...(item.lesson?.commands ?? [])])].slice(0, MAX_CHECKS);
  return {
    options: {
      task: installation.note("order_build", { item, requirements }),
      checks: checks.length > 0 ? checks : (settings.checks ?? undefined),
      ...(tip !== null && { branch }),
    },
    duty: { gates: settings.gates, hasOwnChecks: item.checks.length > 0, isRecurring: item.source === "schedule" },
  };
}

function documentOrder({ project, installation: { note } }: Beat, document: ProjectDocument): Order {
  const parent = project.documents.get(document.parent ?? "") ?? null;
  const research = [...project.documents.values()]
    .filter(({ role, status, parent: idea }) => role === "research" && status === "completed" && idea === parent?.id)
    .map(({ text }) => startOf(text, QUOTED_CHARACTERS));
  const open = [...project.items.values()].filter(({ status }) => status !== "completed").slice(0, 50);
  return {
    options: { ...READING, task: note(`order_${document.role}`, { document, parent, research, open }) },
    duty: {
      ...(document.role === "spec" && { idea: parent?.id }),
      ...(document.role === "task" && { requirements: [...readSpec(parent?.text ?? "").requirements.keys()] }),
    },
  };
}

async function auditOrder(beat: Beat, { subject }: Job): Promise<Order> {
  const { project } = beat;
  const commits = await (await beat.branch()).commitsBetween(required(project.verified, "good commit"), subject);
  const landing = commits.length === 1 && project.merge?.commit === subject ? project.merge.landing : null;
  const own = project.items.get(project.merge?.about ?? "")?.checks ?? [];
  const audit = {
    commits,
    suite: project.settings.checks,
    criteria: [...guardedCriteria(project), ...own],
    covered: landing?.covered ?? [],
    heedsDisputes: landing !== null && landing.verdict !== "disputed",
  };
  const task = beat.installation.note("order_audit", { branch: project.branch, commit: shortCommit(subject) });
  return { options: { task, workflow: AUDIT_WORKFLOW, checks: [] }, duty: { audit } };
}

export async function orderFor(beat: Beat, job: Job): Promise<Order> {
  const { project } = beat;
  const { note } = beat.installation;
  switch (job.kind) {
    case "build":
      return buildOrder(beat, job);
    case "document":
      return documentOrder(beat, required(project.documents.get(job.subject), "document"));
    case "audit":
      return auditOrder(beat, job);
    case "qa": {
      const items = project.qa.given.flatMap((id) => project.items.get(id) ?? []);
      return {
        options: { checks: [], task: note("order_qa", { name: project.name, items, findings: project.qa.findings }) },
      };
    }
    case "advice": {
      const item = required(project.items.get(job.subject), "item");
      const summary = startOf(beat.runs.get(item.taskId ?? "")?.work?.summary ?? "", QUOTED_CHARACTERS);
      return {
        options: { ...READING, task: note("order_advice", { label: labelOf(project, item.id), item, summary }) },
      };
    }
  }
}
