"use client";

import { type Installed, LibraryListing, type LibrarySkill, type SkillOptions, Task } from "@proofloop/engine/protocol";
import { Pencil, Plus, Trash2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import { client } from "../client/api.ts";
import { textOf } from "../client/form-values.ts";
import { formatDate } from "../client/format.ts";
import { useIdempotencyKey } from "../client/idempotency.ts";
import { send, useRest } from "../client/rest.ts";
import { useIsTrustedAs } from "../client/user.ts";
import { Shell } from "../shell/shell.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { AreaField } from "../ui/field.tsx";
import { Section } from "../ui/section.tsx";
import { ErrorNote, StatusMark } from "../ui/state.tsx";
import { AboutFields, aboutOf } from "./about-fields.tsx";
import { ImportSkill } from "./import-skill.tsx";
import { ForRepository, InstalledNote, ZipLink } from "./install.tsx";

const Builds = z.object({ tasks: z.array(Task) });

function useStartBuild(): (form: FormData, skill: SkillOptions) => Promise<void> {
  const router = useRouter();
  const keyFor = useIdempotencyKey();
  return async (form, skill) => {
    const body = { task: textOf(form, "text") ?? "", workflow: "skill", skill };
    const { id } = await client.start.mutate({ ...body, idempotencyKey: keyFor(body) });
    router.push(`/tasks/${id}`);
  };
}

function SkillRow({
  skill: { name, description },
  onInstalled,
}: {
  skill: LibrarySkill;
  onInstalled(installed: Installed): void;
}): ReactNode {
  const start = useStartBuild();
  const place = { name, path: `/skills/library/${name}` };
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b py-2">
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <h3 className="font-medium">{name}</h3>
        <p className="line-clamp-2 text-muted">{description}</p>
      </div>
      <div className="flex items-center gap-1.5">
        <Confirm
          title={`Refine ${name}`}
          consequence="It is revised and tested again. Your library keeps this version until you install the new one."
          fields={<AreaField label="What should change?" name="text" required autoFocus />}
          action="Start"
          look="primary"
          onConfirm={(form) => start(form, { from: name })}
        >
          <Button aria-label={`Refine ${name}`}>
            <Pencil />
            Refine
          </Button>
        </Confirm>
        <ForRepository {...place} onInstalled={onInstalled} />
        <ZipLink {...place} />
        <Confirm
          title={`Remove ${name}?`}
          consequence="Your tasks no longer have it. Its builds, and its copies in repositories, stay."
          action="Remove"
          onConfirm={() => send("DELETE", place.path)}
        >
          <IconButton label={`Remove ${name}`}>
            <Trash2 />
          </IconButton>
        </Confirm>
      </div>
    </li>
  );
}

function RecentBuilds(): ReactNode {
  const builds = useRest("/agent/tasks?q=skill:&limit=20", Builds).data?.tasks.filter(({ skill }) => skill) ?? [];
  if (builds.length === 0) return null;
  return (
    <Section title="Builds" about="Go on with one here or in a terminal, or go back to any of its steps.">
      <ul className="-mt-3">
        {builds.map(({ id, skill, title, status, createdAt }) => (
          <li key={id} className="relative flex items-center gap-3 border-b py-2 hover:bg-panel">
            <Link href={`/tasks/${id}`} prefetch={false} className="truncate font-medium after:absolute after:inset-0">
              {skill}
            </Link>
            <span className="min-w-0 flex-1 truncate text-muted">{title}</span>
            <StatusMark status={status} />
            <span className="whitespace-nowrap text-faint max-sm:hidden">{formatDate(createdAt)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function LibraryPage(): ReactNode {
  const { data, error } = useRest("/skills/library", LibraryListing);
  const [installed, setInstalled] = useState<Installed | null>(null);
  const [start, mayStart] = [useStartBuild(), useIsTrustedAs("builder")];
  return (
    <Shell title="Skills">
      <div className="h-full overflow-y-auto">
        <div className="mx-auto flex max-w-4xl flex-col gap-8 px-4 py-6 wide:py-14">
          <div className="flex flex-wrap items-start justify-between gap-3">
            <div>
              <h1 className="text-xl font-semibold tracking-tight">Skills</h1>
              <p className="text-muted">Answer questions on your field, and get a tested skill that agents can use.</p>
            </div>
            {mayStart && (
              <div className="flex gap-1.5">
                <ImportSkill onInstalled={setInstalled} />
                <Confirm
                  title="Build a skill"
                  consequence="Only the first field is needed. You will be asked the rest."
                  fields={<AboutFields />}
                  action="Start"
                  look="primary"
                  onConfirm={(form) => start(form, aboutOf(form))}
                >
                  <Button look="primary">
                    <Plus />
                    New skill
                  </Button>
                </Confirm>
              </div>
            )}
            <InstalledNote installed={installed} />
          </div>
          <Section
            title="Your library"
            about="All your tasks can use these. A repository's own skill of the same name comes first."
          >
            <ul className="-mt-3 empty:hidden">
              {data?.skills.map((skill) => (
                <SkillRow key={skill.name} skill={skill} onInstalled={setInstalled} />
              ))}
            </ul>
            {data?.skills.length === 0 && <p className="text-muted">It is empty. Build a skill, or import one.</p>}
            <ErrorNote error={error} />
          </Section>
          <RecentBuilds />
        </div>
      </div>
    </Shell>
  );
}
