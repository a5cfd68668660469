import { loadMethods } from "../builder/methods.ts";
import { buildsSkill } from "../core/skill-build.ts";
import { titleOf } from "../core/title.ts";
import { redactText } from "../keys/redaction.ts";
import { nameFrom } from "../library/package.ts";
import { Problem, type User } from "../protocol/index.ts";
import { checkpointEvents } from "../runtime/checkpoint-events.ts";
import { blobId } from "../support/blob-id.ts";
import { describeChange } from "../workspace/index.ts";
import type { Installation } from "./installation.ts";
import { ownSkill } from "./library.ts";
import type { Draft } from "./new-runs.ts";

const NAME_WORDS = 5;

/** A build works in the skill's own folder, so a repository that it is given is only where the skill may go. */
export async function withSkillWork(installation: Installation, user: User, draft: Draft): Promise<Draft> {
  const { workflow, model } = draft;
  const { skill: given, repo, branch: _branch, setup: _setup, checks: _checks, ...rest } = draft.options;
  if (!buildsSkill(workflow)) {
    if (!given) return draft;
    throw new Problem(
      "invalid_input",
      `The workflow ${workflow.name} builds no skill. Leave out the field skill, or choose the workflow skill.`,
    );
  }
  // A key that has been made into a name would no longer be recognized.
  const title = titleOf(redactText(rest.task, await installation.keychain.keysOf({ owner: user.id, model })));
  const name = given?.name ?? given?.from ?? (nameFrom(title.split(/\s+/, NAME_WORDS).join(" ")) || "new-skill");
  const files = given?.from === undefined ? [] : (await ownSkill(installation, user, given.from)).files;
  const updates = files.map(({ path, bytes, isExecutable }) =>
    describeChange(path, null, { bytes, version: { blob: blobId(bytes), mode: isExecutable ? "100755" : "100644" } }),
  );
  return {
    ...draft,
    options: { ...rest, uncommitted: false, skill: { repo, ...given, name } },
    workflow: { ...workflow, methods: await loadMethods(installation, workflow) },
    inherited: checkpointEvents(new Map(), updates),
    blobs: [...(draft.blobs ?? []), ...files.map(({ bytes }) => bytes)],
  };
}
