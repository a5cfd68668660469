import { posix } from "node:path";
import type { ToolOutcome } from "../../ports/tools.ts";
import { failure, success } from "../../tools/results.ts";
import { isWithin, presentTree, type Scene } from "./action.ts";

const MAX_COUNTED = 12;
const MAX_SHOWN_MATCHES = 15;
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|Gemfile|pom\.xml|build\.gradle(\.kts)?|composer\.json|[^/]+\.csproj|CMakeLists\.txt|Makefile|Dockerfile)$/;
const TEST = /(^|\/)(tests?|specs?|__tests__)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]+$/;
const NOT_SOURCE = /(^|\/)(node_modules|vendor|dist)\/|\.(min\.js|map|lock)$|-lock\.\w+$/;

/** Each is one search of the repository, in git's Perl syntax. */
const SIGNS = {
  secret: String.raw`-----BEGIN [A-Z ]*PRIVATE KEY|\b(AKIA[0-9A-Z]{16}|gh[pousr]_\w{36}|xox[bp]-[\w-]{20,}|sk-[\w-]{32,})|(?i:(password|secret|api_?key)["']? *[:=] *["'][^"'\s$<{]{8,}["'])`,
  conflict: "^(<{7}|>{7}) ",
  unsafe: String.raw`(?<![\w.])eval\(|shell *= *True|pickle\.loads?\(|\.innerHTML *=[^=]|dangerouslySetInnerHTML|verify *= *False|rejectUnauthorized: *false|InsecureSkipVerify: *true`,
  leftover: String.raw`^\s*(debugger;?|breakpoint\(\))\s*$|pdb\.set_trace\(|\b(it|test|describe)\.only\(|\bdbg!\(`,
  todo: String.raw`\b(TODO|FIXME|HACK|XXX)\b`,
};

function commonest(names: string[]): { name: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .sort(([, one], [, other]) => other - one)
    .slice(0, MAX_COUNTED)
    .map(([name, count]) => ({ name, count }));
}

/** Needs no sandbox, so an agent that may only read can use it. */
export async function scanCode(scene: Scene): Promise<ToolOutcome> {
  const { input, project, state, tool } = scene;
  const isWanted = isWithin(input);
  const paths = [...presentTree(scene).files.keys()].filter(isWanted);
  if (paths.length === 0) return failure(tool, "skill_scan_nothing", { input });
  const isSearched = (path: string): boolean => isWanted(path) && !NOT_SOURCE.test(path);
  const found = await Promise.all(
    Object.values(SIGNS).map((text) =>
      project.search(state.files, { text, isPattern: true, matchesCase: true }, isSearched),
    ),
  );
  const placeOf = ({ path, line }: { path: string; line: number }): string => `${path}:${line}`;
  const secrets = new Set(found[0]?.matches.map(placeOf));
  const signs = Object.keys(SIGNS).map((kind, index) => {
    const matches = found[index]?.matches ?? [];
    // A line that holds a secret is named but not quoted, whatever else it was found for.
    const lines = matches
      .slice(0, MAX_SHOWN_MATCHES)
      .map((match) => (secrets.has(placeOf(match)) ? placeOf(match) : `${placeOf(match)}: ${match.text}`));
    return { kind, lines, count: matches.length, is_partial: found[index]?.more };
  });
  return success(
    tool.note("skill_scan", {
      total: paths.length,
      tests: paths.filter((path) => TEST.test(path)).length,
      endings: commonest(paths.map((path) => posix.extname(path))),
      folders: commonest(paths.map((path) => path.split("/").slice(0, -1).slice(0, 2).join("/"))),
      manifests: paths.filter((path) => MANIFEST.test(path) && !NOT_SOURCE.test(path)).slice(0, MAX_COUNTED),
      signs,
    }),
  );
}
