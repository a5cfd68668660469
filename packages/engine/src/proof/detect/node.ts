import type { BaseTree } from "../../ports/workspace.ts";
import { type PackageJson, parsePackageJson, scriptsCalledBy } from "../package-json.ts";
import { textReader } from "../text.ts";
import { type Commands, NOTHING } from "./commands.ts";

interface Manager {
  program: string;
  install: string;
}

const PLACEHOLDER = /no test specified|^(echo\b[^&|;]*)?((&&|;)\s*)?(exit \d+|true)?$/;

/** These ask a service about something other than the code, so they can fail on any day and in any sandbox. */
const ASKS_A_SERVICE =
  /\b(p?npm|yarn)\b[^&|;]{0,500} audit\b|(^|[\s&|;])(aud|audit-ci|snyk|nsp|codecov|coveralls)(\s|$)/;

const PNPM_FOR_LOCK: Record<string, string> = { "5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8" };

/** A sandbox has Node but may lack pnpm and yarn. npx fetches them, and puts them on the scripts' PATH. */
export async function managerOf(tree: BaseTree, { packageManager }: PackageJson): Promise<Manager> {
  const read = textReader(tree);
  const [, declared, version] = /^(npm|pnpm|yarn)@(\d[\w.-]*)/.exec(packageManager) ?? [];
  const hasNpmLock = tree.files.has("package-lock.json") || tree.files.has("npm-shrinkwrap.json");
  const [pnpmLock, yarnLock] = [await read("pnpm-lock.yaml"), await read("yarn.lock")];
  const name = declared ?? (pnpmLock !== null ? "pnpm" : yarnLock !== null && !hasNpmLock ? "yarn" : "npm");

  if (name === "pnpm") {
    const format = /^lockfileVersion: '?([\d.]+)/m.exec(pnpmLock ?? "")?.[1] ?? "";
    const program = `npx --yes pnpm@${version ?? PNPM_FOR_LOCK[format] ?? "10"}`;
    return { program, install: `install${pnpmLock === null ? "" : " --frozen-lockfile"}` };
  }
  if (name === "yarn" && (version ? !version.startsWith("1.") : yarnLock?.includes("__metadata:"))) {
    // With CI set, this Yarn refuses to make a lock file.
    const install = yarnLock === null ? "install --no-immutable" : "install";
    return { program: `npx --yes --package @yarnpkg/cli-dist@${version ?? "4"} yarn`, install };
  }
  if (name === "yarn") return { program: `npx --yes yarn@${version ?? "1"}`, install: "install --frozen-lockfile" };
  return { program: "npm", install: `${hasNpmLock ? "ci" : "install --no-package-lock"} --no-audit --no-fund` };
}

function asksAService(script: string, scripts: Record<string, string>): boolean {
  const lines = new Set([script]);
  for (const line of lines) for (const called of scriptsCalledBy(line, scripts)) lines.add(called);
  return [...lines].some((line) => ASKS_A_SERVICE.test(line));
}

function checksOf({ scripts }: PackageJson, program: string): string[] {
  if (PLACEHOLDER.test(scripts.test?.trim() ?? "")) return [];
  const hooks = ["pretest", "posttest"].filter((name) => scripts[name]);
  const kept = hooks.filter((name) => !asksAService(scripts[name] ?? "", scripts));
  if (kept.length === hooks.length || program !== "npm") return [`${program} test`];
  const run = (name: string): string[] => (kept.includes(name) ? [`npm run ${name}`] : []);
  return [...run("pretest"), "npm test --ignore-scripts", ...run("posttest")];
}

export async function detectNode(tree: BaseTree): Promise<Commands> {
  const text = await textReader(tree)("package.json");
  if (text === null) return NOTHING;
  const manifest = parsePackageJson(text);
  // npm says best what is wrong with it, and a change that mends it can then be proven.
  if (!manifest) return { setup: null, checks: ["npm test"] };
  const { dependencies, devDependencies, optionalDependencies, peerDependencies, workspaces, scripts } = manifest;
  const names = Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies, ...peerDependencies });
  const needsInstall = names.length > 0 || workspaces !== undefined || tree.files.has("pnpm-workspace.yaml");
  const { program, install } = await managerOf(tree, manifest);
  const needsManager = needsInstall || Object.values(scripts).some((script) => /\b(pnpm|yarn)\b/.test(script));
  return {
    setup: needsInstall ? `${program} ${install}` : null,
    checks: checksOf(manifest, needsManager ? program : "npm"),
  };
}
