import type { Overlay, Project } from "../ports/workspace.ts";
import { type Checkpoint, type FileChange, type FileVersion, sameVersion } from "../protocol/index.ts";
import { blendManifest, isManifest } from "./manifests.ts";
import { traceChecks } from "./named-files.ts";
import { belongsToTests, inlineTests, isCheckConfiguration, isTestFile } from "./paths.ts";
import { type ReadText, textOf, textReader } from "./text.ts";

/** A change, taken apart into its code and what checks the code. */
export interface ChangeParts {
  isEmpty: boolean;
  /** For runs B, C and D. */
  whole: Overlay;
  codeOnly: Overlay;
  testsOnly: Overlay;
  tests: string[];
  configuration: string[];
  addedTests: string[];
  deletedTests: string[];
  /** Files of code whose own tests changed. */
  inseparable: string[];
}

type Source = Pick<Project, "files" | "read" | "blobs" | "settings">;

function changedReader(project: Source, checkpoint: Checkpoint): ReadText {
  return async (path) => {
    const change = checkpoint.get(path);
    if (!change) return textReader(project)(path);
    return change.after && textOf(await project.blobs.get(change.after.blob));
  };
}

async function configurationTest(project: Source, readNew: ReadText): Promise<(change: FileChange) => boolean> {
  const before = await traceChecks(project.settings.checks, textReader(project));
  const after = await traceChecks(project.settings.checks, readNew);
  const programs = new Set([...before.programs, ...after.programs]);
  // A change can't turn an old file of code into configuration by naming it, or C would miss the edits to it.
  return ({ path, before: old }) =>
    isCheckConfiguration(path, programs) || before.scripts.has(path) || (!old && after.scripts.has(path));
}

/** The manifest's versions for runs C and D, or null when the parts that decide the checks are unchanged. */
async function splitManifest(
  project: Source,
  change: FileChange,
  readNew: ReadText,
): Promise<Record<"codeOnly" | "testsOnly", FileVersion | null> | null> {
  const { path, before, after } = change;
  // A new package in a monorepo needs its own scripts to build.
  if (!before && path.includes("/") && !path.endsWith("pyproject.toml")) return null;
  const [old, fresh] = [await textReader(project)(path), await readNew(path)];
  const codeOnly = blendManifest(path, { code: fresh, checks: old });
  if (codeOnly === fresh) return null;
  const store = async (text: string | null): Promise<FileVersion | null> => {
    if (text === old) return before;
    if (text === fresh || text === null) return after;
    return { blob: await project.blobs.put(Buffer.from(text)), mode: "100644" };
  };
  return { codeOnly: await store(codeOnly), testsOnly: await store(blendManifest(path, { code: old, checks: fresh })) };
}

async function inlineTestsChanged(project: Source, { path }: FileChange, readNew: ReadText): Promise<boolean> {
  if (!/\.(rs|py|[cm]?[jt]sx?)$/.test(path)) return false;
  return inlineTests(path, (await textReader(project)(path)) ?? "") !== inlineTests(path, (await readNew(path)) ?? "");
}

export async function splitChange(project: Source, checkpoint: Checkpoint): Promise<ChangeParts> {
  const changes = [...checkpoint.values()].filter(({ before, after }) => !sameVersion(before, after));
  const readNew = changedReader(project, checkpoint);
  const isConfiguration = await configurationTest(project, readNew);
  const codeOnly = new Map<string, FileVersion | null>();
  const testsOnly = new Map<string, FileVersion | null>();
  const tests: string[] = [];
  const configuration: string[] = [];
  const inseparable: string[] = [];

  for (const change of changes) {
    const { path, before, after } = change;
    const configures = isConfiguration(change) && !isTestFile(path);
    if (configures || belongsToTests(path)) {
      testsOnly.set(path, after);
      (configures ? configuration : tests).push(path);
      continue;
    }
    const manifest = isManifest(path) ? await splitManifest(project, change, readNew) : null;
    if (manifest) {
      configuration.push(path);
      testsOnly.set(path, manifest.testsOnly);
      if (!sameVersion(manifest.codeOnly, before)) codeOnly.set(path, manifest.codeOnly);
      continue;
    }
    codeOnly.set(path, after);
    if (await inlineTestsChanged(project, change, readNew)) inseparable.push(path);
  }

  const kept = new Set(changes.map(({ after }) => after?.blob));
  const deletedTests = changes
    .filter(({ path, before, after }) => !after && isTestFile(path) && !kept.has(before?.blob))
    .map(({ path }) => path);
  const addedTests = changes.filter(({ path, before }) => !before && isTestFile(path)).map(({ path }) => path);
  const whole = new Map(changes.map(({ path, after }) => [path, after]));
  return {
    isEmpty: changes.length === 0,
    whole,
    codeOnly,
    testsOnly,
    tests,
    configuration,
    addedTests,
    deletedTests,
    inseparable,
  };
}
