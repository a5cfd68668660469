import type { ToolOutcome } from "../../ports/tools.ts";
import type { BaseTree } from "../../ports/workspace.ts";
import { managerOf } from "../../proof/detect/node.ts";
import { hasPythonManifest } from "../../proof/detect/python.ts";
import { parsePackageJson } from "../../proof/package-json.ts";
import { textReader } from "../../proof/text.ts";
import { failure } from "../../tools/results.ts";
import { presentTree, type Scene } from "./action.ts";
import { eachOf, runCommand } from "./shell.ts";

const SECONDS = 600;
/** Kept apart from the project's own packages, which it would otherwise change and report on. */
const AUDITOR = '"$HOME/pip-audit"';
const GO_UPDATES = "{{if .Update}}{{.Path}} {{.Version}} -> {{.Update.Version}}{{end}}";

async function nodeCommands(tree: BaseTree): Promise<string[]> {
  const manifest = parsePackageJson(await textReader(tree)("package.json"));
  if (!manifest) return [];
  const { program } = await managerOf(tree, manifest);
  // This Yarn has no command for outdated packages.
  if (program.includes("@yarnpkg")) return ["npm outdated", `${program} npm audit --all --recursive`];
  const isLocked = program !== "npm" || tree.files.has("package-lock.json") || tree.files.has("npm-shrinkwrap.json");
  return [`${program} outdated`, `${program} audit${isLocked ? "" : " --no-package-lock"}`];
}

function pythonCommands(tree: BaseTree): string[] {
  if (!hasPythonManifest(tree)) return [];
  const install = `[ -x ${AUDITOR}/bin/pip-audit ] || { python3 -m venv ${AUDITOR} && ${AUDITOR}/bin/pip install --quiet pip-audit; }`;
  const python = '"$(PATH="$PWD/.venv/bin:$PATH" command -v python3)"';
  return [
    `${python} -m pip list --outdated`,
    `${install} && PIPAPI_PYTHON_LOCATION=${python} ${AUDITOR}/bin/pip-audit --progress-spinner off --skip-editable`,
  ];
}

/** For each language at the root, its own tool for outdated dependencies and then the one for vulnerable ones. */
export async function dependencyCommands(tree: BaseTree): Promise<string[]> {
  return [
    ...(await nodeCommands(tree)),
    ...pythonCommands(tree),
    ...(tree.files.has("go.mod")
      ? [`go list -mod=readonly -m -u -f '${GO_UPDATES}' all`, "go run golang.org/x/vuln/cmd/govulncheck@latest ./..."]
      : []),
    ...(tree.files.has("Cargo.toml") ? ["cargo update --dry-run --verbose", "cargo audit"] : []),
  ];
}

export async function checkDependencies(scene: Scene): Promise<ToolOutcome> {
  const commands = await dependencyCommands(presentTree(scene));
  if (commands.length === 0) return failure(scene.tool, "skill_no_manifest");
  // These tools fail when they find something, which is no failure of the skill.
  return runCommand(`(\n${eachOf(commands)}\n) || true`, SECONDS, scene.tool);
}
