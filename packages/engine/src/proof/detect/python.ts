import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import type { BaseTree } from "../../ports/workspace.ts";
import { quoted } from "../../support/shell-quote.ts";
import { textReader } from "../text.ts";
import { type Commands, NOTHING } from "./commands.ts";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini"];
const REQUIREMENTS = /^(requirements([-_/](base|dev|tests?|testing))?|(dev|tests?)[-_/]requirements)\.txt$/;
const TEST_GROUPS = ["test", "tests", "testing", "dev"];
const SAMPLED_TESTS = 20;

/** Tools that the tests themselves don't import. They alone are no reason to install anything. */
const TOOL =
  /^(pytest|coverage|flake8.*|ruff|black|isort|mypy|pylint|pyright|tox|nox|pre-commit|sphinx.*|twine|build|wheel|setuptools|flit)$/i;

const List = z
  .array(z.unknown())
  .transform((entries) => entries.filter((entry) => typeof entry === "string"))
  .catch([]);
const Groups = z.record(z.string(), List).catch({});
const PyProject = z.object({
  project: z.object({ dependencies: List, "optional-dependencies": Groups }).optional(),
  "dependency-groups": Groups,
  tool: z
    .object({ poetry: z.object({ dependencies: z.record(z.string(), z.unknown()).catch({}) }).optional() })
    .optional(),
});

function parsePyProject(text: string | null): z.infer<typeof PyProject> | null {
  try {
    return PyProject.parse(parseToml(text ?? ""));
  } catch {
    return null;
  }
}

export function hasPythonManifest(tree: BaseTree): boolean {
  return MANIFESTS.some((path) => tree.files.has(path));
}

function holdsLibraries(requirements: string[]): boolean {
  const names = requirements.flatMap((line) => /^\s*([A-Za-z][\w.-]*)/.exec(line)?.[1] ?? []);
  return names.some((name) => !TOOL.test(name));
}

function quotedIfNeeded(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : quoted(word);
}

/** What to give `pip install`. Empty when the project needs nothing but Python and its test runner. */
async function pipArguments(tree: BaseTree): Promise<string[]> {
  const read = textReader(tree);
  const found: string[] = [];
  for (const path of [...tree.files.keys()].filter((path) => REQUIREMENTS.test(path))) {
    if (holdsLibraries((await read(path))?.split("\n") ?? [])) found.push("-r", path);
  }
  const pyproject = parsePyProject(await read("pyproject.toml"));
  const extras = pyproject?.project?.["optional-dependencies"] ?? {};
  const extra = TEST_GROUPS.find((name) => name in extras);
  const legacy = `${await read("setup.py")}\n${await read("setup.cfg")}`;
  const hasDependencies =
    Boolean(pyproject?.project?.dependencies.length) ||
    Object.keys(pyproject?.tool?.poetry?.dependencies ?? {}).some((name) => name !== "python") ||
    /install_requires\s*=(?!\s*\[\s*\])/.test(legacy);
  if (extra && holdsLibraries(extras[extra] ?? [])) found.push("-e", `.[${extra}]`);
  else if (hasDependencies) found.push("-e", ".");
  const group = TEST_GROUPS.map((name) => pyproject?.["dependency-groups"][name]).find(Boolean) ?? [];
  return [...found, ...(holdsLibraries(group) ? group : [])].map(quotedIfNeeded);
}

async function usesPytest(tree: BaseTree, tests: string[]): Promise<boolean> {
  const read = textReader(tree);
  if ([...tree.files.keys()].some((path) => /(^|\/)(conftest\.py|pytest\.ini)$/.test(path))) return true;
  for (const path of ["pyproject.toml", "setup.cfg", "tox.ini"]) {
    if (/^\[(tool[.:])?pytest/m.test((await read(path)) ?? "")) return true;
  }
  for (const path of tests.slice(0, SAMPLED_TESTS)) {
    if (/^((import|from) pytest\b|(async )?def test_|class Test\w*:)/m.test((await read(path)) ?? "")) return true;
  }
  return false;
}

/** Discovery enters only packages, so tests in a plain folder need it named as the start. */
function unittestArguments(tree: BaseTree, tests: string[]): string[] {
  const starts = tests.map((path) => {
    const folders = posix.dirname(path).split("/");
    const isPlain = (_: string, index: number): boolean =>
      !tree.files.has(`${folders.slice(0, index + 1).join("/")}/__init__.py`);
    return folders.slice(0, folders.findLastIndex(isPlain) + 1).join("/") || ".";
  });
  const pattern = tests.every((path) => posix.basename(path).startsWith("test")) ? "" : " -p '*test*.py'";
  // Examples and documentation keep tests of their own, which seldom run with the project's.
  const usual = starts.filter((start) => /^(\.|src|tests?(\/.*)?)$/.test(start));
  const chosen = [...new Set(usual.length > 0 ? usual : starts)].slice(0, 10);
  return chosen.map((start) => `unittest discover -v${start === "." ? "" : ` -s ${quotedIfNeeded(start)}`}${pattern}`);
}

export async function detectPython(tree: BaseTree): Promise<Commands> {
  const paths = [...tree.files.keys()].filter((path) => path.endsWith(".py"));
  if (paths.length === 0) return NOTHING;
  const tests = paths.filter((path) => /(^|\/)(test(s|_\w*)?|\w+_test)\.py$/.test(path));
  const pytest = tests.length > 0 && (await usesPytest(tree, tests));
  const packages = await pipArguments(tree);
  const install = `python3 -m venv .venv && .venv/bin/pip install ${[...packages, ...(pytest ? ["pytest"] : [])].join(" ")}`;
  const ifMissing = pytest ? `python3 -m pytest --version || (${install})` : null;
  const setup = packages.length > 0 ? install : ifMissing;

  const source = paths.some((path) => path.startsWith("src/")) ? "PYTHONPATH=src " : "";
  const python = `${source}${setup ? 'PATH="$PWD/.venv/bin:$PATH" ' : ""}python3`;
  const modules = pytest ? ["pytest"] : unittestArguments(tree, tests);
  return { setup, checks: modules.map((module) => `${python} -m ${module}`) };
}
