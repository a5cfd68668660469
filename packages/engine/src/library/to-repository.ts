import { treeSource } from "../context/authored/source.ts";
import type { Project, Repositories } from "../ports/workspace.ts";
import { resolveSettings } from "../proof/index.ts";
import { type FileChange, Problem, type RepositoryInstall, sameVersion } from "../protocol/index.ts";
import { checkpointHash } from "../support/checkpoint-hash.ts";
import { type SkillPackage, withoutWorkingFiles } from "./package.ts";

/** Other tools look here too. */
const FOLDER = ".agents/skills";

async function changeFor(project: Project, { name, files }: SkillPackage): Promise<Map<string, FileChange>> {
  const source = treeSource(project);
  const agents = await source.realPath(".agents");
  const root = `${(await source.realPath(FOLDER)) ?? (agents ? `${agents}/skills` : FOLDER)}/${name}/`;
  const versions = new Map<string, FileChange["after"]>(
    [...project.files.keys()].flatMap((path) => (path.startsWith(root) ? [[path, null]] : [])),
  );
  for (const { path, bytes, isExecutable } of withoutWorkingFiles(files)) {
    if (project.refusal(root + path))
      throw new Problem("conflict", `The repository's deny list keeps ${root + path} out. Allow it there.`);
    versions.set(root + path, { blob: await project.blobs.put(bytes), mode: isExecutable ? "100755" : "100644" });
  }
  const changes = [...versions].map(([path, after]) => ({ path, before: project.files.get(path) ?? null, after }));
  const unmeasured = { size: 0, binary: false, additions: 0, deletions: 0 };
  return new Map(
    changes
      .filter(({ before, after }) => !sameVersion(before, after))
      .map((change) => [change.path, { ...change, ...unmeasured }]),
  );
}

/** Gives the branch that holds the skill. The same files give the same branch, so a repeat adds nothing. */
export async function installInRepository(
  repositories: Repositories,
  skill: SkillPackage,
  { repo, branch: from, signal }: RepositoryInstall & { signal: AbortSignal },
): Promise<string> {
  const place = { repo, branch: from ?? null };
  await repositories.check(place);
  const project = await repositories.open((await repositories.pin(place, signal)).base, (tree) =>
    resolveSettings(tree, {}),
  );
  try {
    const checkpoint = await changeFor(project, skill);
    if (checkpoint.size === 0)
      throw new Problem("conflict", `The repository has this very version of ${skill.name} already.`);
    const branch = `proofloop/skill-${skill.name}-${checkpointHash(checkpoint).slice(0, 7)}`;
    const message = `Install the skill ${skill.name}\n\n${skill.description}`;
    await project.deliver({ branch, checkpoint, message, taskId: `skill-${skill.name}`, time: Date.now(), signal });
    return branch;
  } finally {
    await project.close();
  }
}
