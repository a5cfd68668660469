import { Installed } from "@proofloop/engine/protocol";
import { CircleCheck, Download, FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { send } from "../client/rest.ts";
import { Button, buttonClass } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { TextField } from "../ui/field.tsx";
import { Sentence } from "../ui/sentence.tsx";

interface SkillPlace {
  name: string;
  /** Of a build's skill, or of one in the library. */
  path: string;
}

export async function install(path: string, body: object): Promise<Installed> {
  return Installed.parse(await send("POST", path, body));
}

export function InstalledNote({ installed }: { installed: Installed | null }): ReactNode {
  if (!installed) return null;
  const { name, branch, faults } = installed;
  const done = branch
    ? `${name} is on the branch \`${branch}\`. Tasks have it once that is merged.`
    : `${name} is in your library, and your next task can use it.`;
  return (
    <p role="status" className="flex basis-full gap-2">
      <CircleCheck className="mt-0.75 text-good" />
      <Sentence>{[done, ...faults.map((fault) => `Other tools may refuse it: ${fault}`)].join("\n")}</Sentence>
    </p>
  );
}

export function ForRepository({
  name,
  path,
  repo,
  onInstalled,
}: SkillPlace & { repo?: string; onInstalled(installed: Installed): void }): ReactNode {
  return (
    <Confirm
      title={`Install ${name} for a repository`}
      consequence="It goes into .agents/skills on a new branch, for you to merge. Your answers stay out of it."
      fields={
        <TextField
          label="Repository"
          name="repo"
          required
          autoFocus
          defaultValue={repo}
          placeholder="A path, a git URL or owner/name"
        />
      }
      action="Make the branch"
      look="primary"
      onConfirm={(form) => install(`${path}/install`, { repo: textOf(form, "repo") }).then(onInstalled)}
    >
      <Button aria-label={`Install ${name} for a repository`}>
        <FolderGit2 />
        For a repository
      </Button>
    </Confirm>
  );
}

export function ZipLink({ name, path }: SkillPlace): ReactNode {
  return (
    <a href={`/api${path}/zip`} download aria-label={`Export ${name} as a zip archive`} className={buttonClass()}>
      <Download />
      Zip
    </a>
  );
}
