import type { Exported, Library } from "../api/skills.ts";
import { gainsKey } from "../keys/redaction.ts";
import { readArchive, writeArchive } from "../library/archive.ts";
import { packageFaults, packageOf, type SkillPackage, withoutWorkingFiles } from "../library/package.ts";
import { installInRepository } from "../library/to-repository.ts";
import {
  type ExportQuery,
  type Installed,
  Problem,
  type SkillInstall,
  SkillName,
  type User,
} from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import { type Installation, requireTrust } from "./installation.ts";
import { withGit } from "./with-git.ts";

const MOST_SKILLS = 100;

function noSuchSkill(): Problem {
  return new Problem(
    "not_found",
    "Your library has no skill of that name. `proofloop skill list` names those that it has.",
  );
}

export async function ownSkill({ store }: Installation, user: User, name: string): Promise<SkillPackage> {
  const listed = (await store.library.list(user.id)).find((skill) => skill.name === name);
  if (!listed) throw noSuchSkill();
  return { name, description: listed.description, files: await store.library.files(user.id, name) };
}

async function saveForUser(
  { store, keychain }: Installation,
  user: User,
  skill: SkillPackage,
  replace: boolean,
): Promise<void> {
  const names = (await store.library.list(user.id)).map(({ name }) => name);
  if (names.includes(skill.name) && !replace)
    throw new Problem(
      "conflict",
      `Your library has a skill named ${skill.name} already. Choose to replace it, or rename this one.`,
    );
  if (!names.includes(skill.name) && names.length >= MOST_SKILLS)
    throw new Problem("conflict", `Your library has ${MOST_SKILLS} skills, which is the most. Remove one first.`);
  const keys = await keychain.allKeysWith(user.id);
  for (const { path, bytes } of skill.files) {
    if (await gainsKey(bytes, keys, async () => null))
      throw new Problem(
        "invalid_input",
        `${path} holds one of your keys, which would be stored with it. Take the key out.`,
      );
  }
  await store.library.save(user.id, skill);
}

export async function installSkill(
  installation: Installation,
  user: User,
  skill: SkillPackage,
  { repo, branch, replace }: SkillInstall,
): Promise<Installed> {
  requireTrust(user, "builder", "install a skill");
  const outcome = { name: skill.name, faults: await packageFaults(skill) };
  if (repo === undefined)
    return saveForUser(installation, user, skill, replace).then(() => ({ ...outcome, branch: null }));
  const repositories = await installation.repositoriesOf(user.id, memoryBlobs());
  return {
    ...outcome,
    branch: await withGit("invalid_input", (signal) =>
      installInRepository(repositories, skill, { repo, branch, signal }),
    ),
  };
}

export async function exported({ name, files }: SkillPackage, { context }: ExportQuery): Promise<Exported> {
  return { name, zip: await writeArchive(name, context ? files : withoutWorkingFiles(files)) };
}

export function createLibrary(installation: Installation): Library {
  const { library } = installation.store;
  return {
    list: (user) => library.list(user.id),
    async import(user, { zip, files = [], replace }) {
      requireTrust(user, "builder", "install a skill");
      const given =
        zip === undefined
          ? files.map(({ base64, ...file }) => ({ ...file, bytes: Buffer.from(base64, "base64") }))
          : await readArchive(Buffer.from(zip, "base64"));
      return installSkill(installation, user, packageOf(given), { replace });
    },
    async files(user, name, { context }) {
      const { files } = await ownSkill(installation, user, name);
      return (context ? files : withoutWorkingFiles(files)).map(({ bytes, ...file }) => ({
        ...file,
        base64: bytes.toString("base64"),
      }));
    },
    zip: async (user, name, query) => exported(await ownSkill(installation, user, name), query),
    install: async (user, name, wish) =>
      installSkill(installation, user, await ownSkill(installation, user, name), { ...wish, replace: true }),
    async remove(user, name) {
      if (!SkillName.safeParse(name).success || !(await library.remove(user.id, name))) throw noSuchSkill();
    },
  };
}
