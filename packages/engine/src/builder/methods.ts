import { existsSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { diskSource } from "../context/authored/disk.ts";
import { filesBelow, type Source, treeSource } from "../context/authored/source.ts";
import { resolveSettings } from "../proof/index.ts";
import { faultSentence, isProblem, messageOf, OWNER, Problem, type Workflow } from "../protocol/index.ts";
import type { Parts } from "../runtime/parts.ts";
import { type Skill, skillsIn } from "../skills/registry.ts";
import { assetPath } from "../support/assets.ts";
import { memoryBlobs } from "../support/memory.ts";

const SETTING = "PROOFLOOP_BUILDER_SKILLS";
const GIT_SECONDS = 60;
const MOST_CHARACTERS = 100_000;

type Methods = NonNullable<Workflow["methods"]>;

/** A pure skill can open no file, so its other Markdown files come with it. */
async function wholeText({ files, path, body }: Skill, place: string): Promise<string> {
  const folder = posix.dirname(path);
  const texts = [body.trim()];
  for (const other of await filesBelow(files, folder)) {
    const name = posix.relative(folder, other);
    const bytes = /^references\/.*\.md$/i.test(name) && (await files.read(other));
    if (bytes) texts.push(`# ${name}\n\n${new TextDecoder().decode(bytes).trim()}`);
  }
  const text = texts.join("\n\n").replace(/\r\n?/g, "\n");
  if (text.length <= MOST_CHARACTERS) return text;
  throw new Problem(
    "invalid_input",
    `${path} in ${place} has over ${MOST_CHARACTERS} characters with its references. Shorten it.`,
  );
}

async function methodsIn(files: Source, names: string[], source: string): Promise<Methods> {
  const { skills, faults } = await skillsIn(files);
  const methods: Methods = {};
  for (const name of names) {
    const skill = skills.find((each) => each.name.toLowerCase() === name);
    const fault = faults.find(({ path }) => posix.basename(posix.dirname(path)).toLowerCase() === name);
    if (skill) methods[name] = { source, text: await wholeText(skill, source) };
    else if (fault) throw new Problem("invalid_input", `A skill in ${source} can't be read. ${faultSentence(fault)}`);
  }
  return methods;
}

async function methodsInRepository({ repositoriesOf }: Parts, url: string, names: string[]): Promise<Methods> {
  const [repo = "", branch = null] = url.split("#");
  const repositories = await repositoriesOf(OWNER.id, memoryBlobs());
  const signal = AbortSignal.timeout(GIT_SECONDS * 1000);
  const { base } = await repositories.pin({ repo, branch }, signal).catch((error: unknown) => {
    if (!signal.aborted && !isProblem(error)) throw error;
    throw new Problem("unavailable", `The repository in ${SETTING} can't be read. ${messageOf(error)}`);
  });
  const project = await repositories.open(base, (tree) => resolveSettings(tree, {}));
  return methodsIn(treeSource(project), names, `${SETTING} at ${base.commit}`).finally(() => project.close());
}

async function teamsMethods(parts: Parts, source: string, names: string[]): Promise<Methods> {
  const methods = isAbsolute(source)
    ? await methodsIn(diskSource(source), names, SETTING)
    : await methodsInRepository(parts, source, names);
  if (Object.keys(methods).length > 0) return methods;
  throw new Problem(
    "invalid_input",
    `${SETTING} leads to no skill named ${names.join(" or ")}. Correct it, or unset it.`,
  );
}

/** The pure skills that a workflow's agents name: the team's, else the data folder's, else the built-in ones. */
export async function loadMethods(
  parts: Parts & { builderSkills: string | null },
  { agents }: Workflow,
): Promise<Methods> {
  const names = [...new Set(Object.values(agents).flatMap(({ method }) => method ?? []))];
  const own = join(parts.home, "prompts", "builder");
  const methods = {
    ...(await methodsIn(diskSource(assetPath("prompts", "builder")), names, "built-in")),
    ...(existsSync(own) && (await methodsIn(diskSource(own), names, "the data folder"))),
    ...(parts.builderSkills && names.length > 0 && (await teamsMethods(parts, parts.builderSkills, names))),
  };
  const missing = names.find((name) => !(name in methods));
  if (missing)
    throw new Problem(
      "invalid_input",
      `An agent names the method ${missing}. Add prompts/builder/${missing}/SKILL.md.`,
    );
  return methods;
}
