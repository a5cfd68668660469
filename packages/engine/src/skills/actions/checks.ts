import type { ToolOutcome } from "../../ports/tools.ts";
import type { BaseTree } from "../../ports/workspace.ts";
import { managerOf } from "../../proof/detect/node.ts";
import { parsePackageJson } from "../../proof/package-json.ts";
import { textReader } from "../../proof/text.ts";
import { failure } from "../../tools/results.ts";
import { presentTree, type Scene } from "./action.ts";
import { eachOf, runCommand } from "./shell.ts";

const LINT_SCRIPT = /^(lint|type-?check|check[-:]types|(format|fmt|prettier):check)$/;
const NODE_LINTERS: [settings: RegExp, command: string][] = [
  [/^biome\.jsonc?$/, "biome check ."],
  [/^(eslint\.config\.\w+|\.eslintrc(\.\w+)?)$/, "eslint ."],
  [/^tsconfig\.json$/, "tsc --noEmit"],
];
const PYTHON_LINTERS: [name: string, options: string][] = [
  ["ruff", "check ."],
  ["flake8", "--extend-exclude .venv"],
  ["mypy", "."],
];

async function nodeLinters(tree: BaseTree, rootFiles: string[]): Promise<string[]> {
  const manifest = parsePackageJson(await textReader(tree)("package.json"));
  if (!manifest) return [];
  const { program } = await managerOf(tree, manifest);
  const scripts = Object.keys(manifest.scripts).filter((name) => LINT_SCRIPT.test(name));
  if (scripts.length > 0) return scripts.map((name) => `${program} run ${name}`);
  const configured = NODE_LINTERS.filter(([settings]) => rootFiles.some((name) => settings.test(name)));
  return configured.map(([, command]) => `node_modules/.bin/${command}`);
}

async function pythonLinters(tree: BaseTree, rootFiles: string[]): Promise<string[]> {
  const settings = (await Promise.all(["pyproject.toml", "setup.cfg", "tox.ini"].map(textReader(tree)))).join("\n");
  const isConfigured = (name: string): boolean =>
    new RegExp(`^\\[(tool\\.)?${name}\\b`, "m").test(settings) ||
    [`.${name}`, `${name}.toml`, `.${name}.toml`, `${name}.ini`].some((file) => rootFiles.includes(file));
  return PYTHON_LINTERS.filter(([name]) => isConfigured(name)).map(
    ([name, options]) => `PATH="$PWD/.venv/bin:$PATH" ${name} ${options}`,
  );
}

/** What the project's root has set up. Its Makefile's `lint` usually runs the rest, so it stands for them. */
export async function lintCommands(tree: BaseTree): Promise<string[]> {
  if (/^lint *:(?!=)/m.test((await textReader(tree)("Makefile")) ?? "")) return ["make lint"];
  const rootFiles = [...tree.files.keys()].filter((path) => !path.includes("/"));
  return [
    ...(await nodeLinters(tree, rootFiles)),
    ...(await pythonLinters(tree, rootFiles)),
    ...(tree.files.has("go.mod") ? ["go vet ./..."] : []),
    ...(tree.files.has("Cargo.toml") ? ['cargo clippy --all-targets --target-dir "$HOME/clippy"'] : []),
  ];
}

function runAll(commands: string[], { project, tool }: Scene): Promise<ToolOutcome> {
  return runCommand(eachOf(commands), project.settings.timeoutSeconds * commands.length, tool);
}

export async function runChecks(scene: Scene): Promise<ToolOutcome> {
  const { checks } = scene.project.settings;
  return checks.length > 0 ? runAll(checks, scene) : failure(scene.tool, "skill_no_checks");
}

export async function runLinters(scene: Scene): Promise<ToolOutcome> {
  const commands = await lintCommands(presentTree(scene));
  return commands.length > 0 ? runAll(commands, scene) : failure(scene.tool, "skill_no_linter");
}
