import ignore from "ignore";
import type { RunState } from "../core/state.ts";
import { parseObject } from "../models/json.ts";
import type { Blobs } from "../ports/workspace.ts";
import { isTestFile } from "../proof/paths.ts";
import { type FileChange, type FileVersion, type GateRisk, type GateRules, listed } from "../protocol/index.ts";
import { publicNames } from "./public-names.ts";

const NAMED = 5;
const MOST_READ_BYTES = 2 * 1024 * 1024;

const SCHEMAS = ["migrations/", "migrate/", "alembic/", "*.prisma", "*.sql", "schema.rb"];
const DEPENDENCIES = [
  ...["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"],
  ...["requirements*.txt", "pyproject.toml", "Pipfile*", "poetry.lock", "uv.lock", "setup.py"],
  ...["go.mod", "go.sum", "Cargo.toml", "Cargo.lock", "Gemfile*", "composer.json", "composer.lock"],
  ...["pom.xml", "build.gradle*", "*.csproj"],
];

type Read = (version: FileVersion | null) => Promise<string>;

function matching(patterns: string[], changes: FileChange[]): string[] {
  const rules = ignore({ ignorecase: true, allowRelativePaths: true }).add(patterns);
  return changes.flatMap(({ path }) => (rules.ignores(path) ? path : []));
}

/** A package.json also holds scripts and a version, whose change is no matter for this gate. */
function declaredIn(text: string): string {
  const manifest = parseObject(text || "{}");
  if (!manifest) return text;
  return JSON.stringify(
    Object.entries(manifest).filter(([name]) => /dependencies$|^overrides$|^resolutions$/i.test(name)),
  );
}

async function changedDependencies(changes: FileChange[], read: Read): Promise<string[]> {
  const found = matching(DEPENDENCIES, changes);
  for (const { path, before, after } of changes.filter((change) => /(^|\/)package\.json$/.test(change.path)))
    if (declaredIn(await read(before)) !== declaredIn(await read(after))) found.push(path);
  return found;
}

async function lostNames(changes: FileChange[], read: Read): Promise<string[]> {
  const lost: string[] = [];
  for (const { path, before, after, binary, size, deletions } of changes) {
    if (binary || deletions === 0 || size > MOST_READ_BYTES || isTestFile(path)) continue;
    const kept = publicNames(path, await read(after));
    for (const name of publicNames(path, await read(before))) if (!kept.has(name)) lost.push(`${name} from ${path}`);
  }
  return lost;
}

function sentence(start: string, found: string[]): string[] {
  return found.length > 0 ? [`${start} ${listed(found, NAMED)}.`] : [];
}

/** Why a change needs a person, a sentence for each gate. All but the plan's risk are judged on the files themselves. */
export async function gatesOf(
  { paths, risks }: GateRules,
  { files, plan }: Pick<RunState, "files" | "plan">,
  blobs: Blobs,
): Promise<string[]> {
  const changes = [...files.values()];
  const read: Read = async (version) => (version ? new TextDecoder().decode(await blobs.get(version.blob)) : "");
  const judges: Record<GateRisk, () => Promise<string[]>> = {
    schema: async () => sentence("It changes a schema:", matching(SCHEMAS, changes)),
    dependencies: async () => sentence("It changes dependencies:", await changedDependencies(changes, read)),
    breaking_api: async () => sentence("It may break an API, by removing", await lostNames(changes, read)),
    high_risk: async () =>
      sentence(
        "Its plan rates as high risk:",
        plan?.steps.flatMap(({ risk, title }) => (risk === "high" ? title : [])) ?? [],
      ),
  };
  const byRisk = await Promise.all([...new Set(risks)].map((risk) => judges[risk]()));
  return [...sentence("It changes a gated path:", matching(paths, changes)), ...byRisk.flat()];
}
