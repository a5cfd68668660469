import { type Job, nextId, type ProjectState } from "../core/autopilot/state.ts";
import { titleOf } from "../core/title.ts";
import type { NewDocument, ProjectEventBody, Report, ReportOf } from "../protocol/index.ts";
import { ofJob } from "./closing.ts";
import { inOrder } from "./report-facts.ts";

function documentAdded(
  job: Job,
  document: Pick<NewDocument, "id" | "role" | "title"> & Partial<NewDocument>,
): ProjectEventBody {
  const whole = { parent: job.subject, request: "", discuss: false, ...document };
  return { type: "document_added", by: job.role, about: document.id, document: whole };
}

function written(job: Job, title: string, text: string): ProjectEventBody {
  return { type: "document_written", ...ofJob(job), about: job.subject, title, text };
}

function backlogEvents(project: ProjectState, job: Job, { items }: ReportOf<"submit_backlog">): ProjectEventBody[] {
  const document = project.documents.get(job.subject);
  const entries = inOrder(items);
  const idOf = (key: string): string =>
    nextId(
      project,
      "item",
      entries.findIndex((entry) => entry.key === key),
    );
  const added = entries.map(({ key, dependsOn, requirements, ...fields }) => ({
    ...fields,
    id: idOf(key),
    dependsOn: [...new Set(dependsOn.map(idOf))],
    requirements: requirements.map((id) => id.toUpperCase()),
    source: "spec" as const,
    ref: document?.parent ?? null,
  }));
  const lines = added.map(({ id, title, requirements }) => `- ${id}: ${title} (${requirements.join(", ")})`);
  return [
    written(job, document?.title ?? "", lines.join("\n")),
    ...added.map((item) => ({ type: "item_added", by: job.role, about: item.id, item }) as const),
  ];
}

/** What an agent's report leads to: an idea to its research and its spec, a spec to its backlog, and that to items. */
export function reportEvents(project: ProjectState, job: Job, { tool, input }: Report): ProjectEventBody[] {
  const document = project.documents.get(job.subject);
  if (job.kind === "document" && !document) return [];
  switch (tool) {
    case "submit_idea":
      return [
        written(job, input.title, input.summary),
        ...input.research.map((request, place) =>
          documentAdded(job, {
            id: nextId(project, "research", place),
            role: "research",
            title: titleOf(request),
            request,
          }),
        ),
        documentAdded(job, { id: nextId(project, "spec"), role: "spec", title: input.title }),
      ];
    case "submit_research": {
      const sources = input.sources.map(({ url, title, quote }) => `- ${title}, <${url}>: "${quote}"`);
      return [written(job, document?.title ?? "", [input.summary, "## Sources", sources.join("\n")].join("\n\n"))];
    }
    case "submit_spec":
      return [
        written(job, input.title, input.markdown),
        documentAdded(job, { id: nextId(project, "backlog"), role: "task", title: input.title }),
      ];
    case "submit_backlog":
      return backlogEvents(project, job, input);
    case "submit_qa":
      return [{ type: "qa_reported", ...ofJob(job), report: input }];
    case "submit_decision":
      return [{ type: "advised", ...ofJob(job), about: job.subject, advice: input }];
  }
}
