"use client";

import { ItemStatus, ProjectSummary } from "@proofloop/engine/protocol";
import { Gauge, Plus } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { textOf } from "../client/form-values.ts";
import { count, repositoryName } from "../client/format.ts";
import { send, useRest } from "../client/rest.ts";
import { useIsTrustedAs } from "../client/user.ts";
import { Shell } from "../shell/shell.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { TextField } from "../ui/field.tsx";
import { NotLoaded, Placeholder } from "../ui/placeholder.tsx";
import { Badge } from "../ui/state.tsx";
import { STATUSES } from "./common.tsx";
import { LimitFields, limitOf } from "./setting-fields.tsx";

const Projects = z.object({ projects: z.array(ProjectSummary) });

function NewProject(): ReactNode {
  const router = useRouter();
  async function open(form: FormData): Promise<void> {
    const opened = await send("POST", "/projects", {
      repo: textOf(form, "repo"),
      branch: textOf(form, "branch"),
      budget: { daily: limitOf(form, "day") },
      timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    });
    router.push(`/autopilot/${ProjectSummary.parse(opened).id}`);
  }
  const fields = (
    <>
      <TextField label="Repository" name="repo" required autoFocus placeholder="A path, a git URL or owner/name" />
      <TextField label="Main branch" name="branch" placeholder="The repository's own" />
      <LimitFields period="day" />
    </>
  );
  return (
    <Confirm
      title="Put a repository on autopilot"
      consequence="Verified work gathers on a new branch. The main branch changes only when you approve."
      {...{ fields, action: "Start", onConfirm: open }}
      look="primary"
    >
      <Button look="primary">
        <Plus />
        New project
      </Button>
    </Confirm>
  );
}

function ProjectRow({
  project: { id, name, repo, autopilot, counts, blocks },
}: {
  project: ProjectSummary;
}): ReactNode {
  const items = ItemStatus.options.flatMap((status) =>
    counts[status] ? `${counts[status]} ${STATUSES[status].label.toLowerCase()}` : [],
  );
  return (
    <li className="relative flex flex-wrap items-center gap-x-3 border-b px-2 py-2 hover:bg-panel wide:px-3">
      <Link
        href={`/autopilot/${id}`}
        prefetch={false}
        className="font-medium wrap-anywhere after:absolute after:inset-0"
      >
        {repositoryName(repo)}
      </Link>
      <span className="flex-1 whitespace-nowrap text-faint">{name}</span>
      {blocks.length > 0 && <Badge tone="waiting">{count(blocks.length, "block")}</Badge>}
      {!autopilot && <Badge>Paused</Badge>}
      <span className="text-muted tabular-nums">{items.join(" · ") || "No items"}</span>
    </li>
  );
}

function ProjectList(): ReactNode {
  const { data, error, refetch } = useRest("/projects", Projects);
  if (!data) return <NotLoaded what="the projects" error={error} retry={refetch} />;
  if (data.projects.length === 0)
    return (
      <Placeholder icon={<Gauge />} title="No projects yet">
        <p>
          Give a project a backlog, or only an idea, and leave. You come back to proven merges, a short report and an
          audit log.
        </p>
      </Placeholder>
    );
  return (
    <ul aria-label="Projects">
      {data.projects.map((project) => (
        <ProjectRow key={project.id} project={project} />
      ))}
    </ul>
  );
}

export function ProjectListPage(): ReactNode {
  const mayStart = useIsTrustedAs("builder");
  return (
    <Shell title="Autopilot">
      <div className="flex h-full flex-col">
        <div className="flex h-11 shrink-0 items-center justify-between border-b px-2 wide:px-3">
          <h1 className="font-medium">Autopilot</h1>
          {mayStart && <NewProject />}
        </div>
        <div className="min-h-0 flex-1 overflow-y-auto">
          <ProjectList />
        </div>
      </div>
    </Shell>
  );
}
