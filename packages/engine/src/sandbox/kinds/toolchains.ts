import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { npmPackageOf } from "../../support/npm-package.ts";

const TOOLS = (
  "node npm pnpm yarn corepack bun deno python3 python pip uv poetry go cargo rustc " +
  "java mvn gradle ruby bundle make cmake cc git"
).split(" ");

/** What an installation or a version manager keeps beside `bin`. Not `etc` or loose files, where credentials lie. */
const PARTS = (
  "bin lib lib64 libexec include share pyvenv.cfg release conf/security Cellar opt " +
  "shims versions version plugins pyenv.d rbenv.d installs"
).split(" ");

const RUSTUP_PARTS = ["toolchains", "settings.toml", "update-hashes"];

export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin"];

/** The host's toolchains, to be shown read-only at their own paths. */
export interface Toolchains {
  places: string[];
  links: { path: string; target: string }[];
  path: string;
  variables: Record<string, string>;
}

function isUnder(path: string, folders: string[]): boolean {
  return folders.some((folder) => path === folder || path.startsWith(`${folder}/`));
}

export function searchPath(env: NodeJS.ProcessEnv): string[] {
  // `npm start` puts Proofloop's own packages on the PATH.
  const folders = (env.PATH ?? "")
    .split(":")
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"));
  return [...new Set(folders.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder)))];
}

/** Rustup looks for its toolchains under HOME, which in a sandbox is another folder. */
export function toolchainVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const rustup = env.RUSTUP_HOME ?? join(env.HOME ?? "/", ".rustup");
  return existsSync(join(rustup, "toolchains")) ? { RUSTUP_HOME: rustup } : {};
}

/** What a program needs around it. From a folder that also holds a person's own things, that is the program alone. */
function installationOf(program: string, home: string): string[] {
  const npmPackage = npmPackageOf(program);
  if (npmPackage) return [npmPackage];
  const prefix = dirname(dirname(program));
  const isPersonal = isUnder(home, [prefix]) || prefix === "/" || prefix === join(home, ".local");
  if (isPersonal || !["bin", "shims"].includes(basename(dirname(program)))) return [program];
  const isGoRoot = existsSync(join(prefix, "pkg", "tool"));
  return isGoRoot ? [prefix] : PARTS.map((part) => join(prefix, part));
}

export function findToolchains(env: NodeJS.ProcessEnv): Toolchains {
  const home = env.HOME && existsSync(env.HOME) ? realpathSync(env.HOME) : "/";
  const folders = searchPath(env);
  const found = TOOLS.flatMap((tool) => folders.map((folder) => join(folder, tool)).find(existsSync) ?? []);
  const programs = [...found, process.execPath].map((path) => ({ path, target: realpathSync(path) }));
  const variables = toolchainVariables(env);
  const wanted = new Set([
    ...programs.flatMap(({ target }) => installationOf(target, home)),
    // A link is shown as a link, so that a script still finds its files from its real place.
    ...programs.flatMap(({ path }) => installationOf(path, home).filter((place) => place !== path)),
    ...Object.values(variables).flatMap((rustup) => RUSTUP_PARTS.map((part) => join(rustup, part))),
  ]);
  const present = [...wanted].filter((place) => existsSync(place) && !isUnder(place, SYSTEM_FOLDERS));
  const places = present.filter((place) => !isUnder(dirname(place), present));
  const visible = [...SYSTEM_FOLDERS, ...places];
  const usable = folders.filter((folder) => isUnder(folder, visible) || found.some((path) => dirname(path) === folder));
  return {
    places,
    links: programs.filter(({ path }) => !isUnder(path, visible)),
    path: [...new Set([...usable, ...SYSTEM_PATH])].join(":"),
    variables,
  };
}
