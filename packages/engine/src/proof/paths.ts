import { posix } from "node:path";

const SCRIPT = String.raw`\.[cm]?[jt]sx?`;

const TEST_FOLDER =
  /(^|\/)(tests?|spec|e2e|cypress|testdata|test[-_]data|test-d|fixtures|(unit|integration)[-_]?tests?|__(tests?|mocks|snapshots|image_snapshots|fixtures)__)\//i;

const TEST_FILE = new RegExp(
  `^(${[
    `.+[._-](test|spec|test-d|cy)${SCRIPT}`,
    `tests?([._-].+)?${SCRIPT}`,
    String.raw`test(s|_.*)?\.(py|rb|sh|c|cc|cpp)`,
    String.raw`.+_(test|tests|spec)\.(py|go|rb|sh|c|cc|cpp|exs|dart)`,
    String.raw`.+Tests?\.(java|kt|cs|php|swift)`,
    String.raw`.+\.bats`,
  ].join("|")})$`,
);

const EXPECTED_OUTPUT = /\.(snap|snapshot|golden|ambr)$/;

const CONFIGURATION_FILE = new RegExp(
  `^(${[
    String.raw`(vitest|jest|ava|playwright|cypress|nyc|c8|eslint|prettier)\.(.+\.)?(config|workspace|projects|setup)(\..+)?\.\w+`,
    String.raw`karma\.conf\.\w+|setupTests\.\w+|mocha\.opts|biome\.jsonc?|turbo\.json|node\.config\.json`,
    String.raw`\.(mocharc|nycrc|c8rc|taprc|eslintrc|prettierrc)(\.\w+)?|\.(eslint|prettier)ignore|\.npmrc`,
    String.raw`conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|\.flake8|\.?ruff\.toml|\.?mypy\.ini`,
    String.raw`\.golangci\.\w+|\.?clippy\.toml|nextest\.toml`,
    String.raw`(GNUm|M|m)akefile|.+\.mk|[Jj]ustfile`,
  ].join("|")})$`,
);

/** A file whose name says that it holds tests, and not only their data or helpers. */
export function isTestFile(path: string): boolean {
  const name = posix.basename(path);
  return (
    TEST_FILE.test(name) || (/^tests?\/[^/]+\.([cm]?[jt]sx?|rs|sh)$/.test(path) && !/helper|util|common/i.test(name))
  );
}

/** Tests, with their fixtures, snapshots and helpers. */
export function belongsToTests(path: string): boolean {
  // A module under a crate's src is compiled with the code that declares it, whatever its name.
  if (/(^|\/)src\/.*\.rs$/.test(path) && !/(^|\/)tests\/(.*\/)?src\//.test(path)) return false;
  return TEST_FOLDER.test(path) || TEST_FILE.test(posix.basename(path)) || EXPECTED_OUTPUT.test(path);
}

/** A whole file that decides what the checks run. `programs` are the words of their commands. */
export function isCheckConfiguration(path: string, programs: ReadonlySet<string>): boolean {
  const name = posix.basename(path);
  if (/^tsconfig(\..+)?\.json$/.test(name)) return programs.has("tsc");
  if (/^vite\.config\.\w+$/.test(name)) return programs.has("vitest");
  return /^\.proofloop\/|(^|\/)\.cargo\/config(\.toml)?$/.test(path) || CONFIGURATION_FILE.test(name);
}

/** The tests inside a file of code, as text to compare. Empty when it has none. */
export function inlineTests(path: string, text: string): string {
  if (path.endsWith(".py")) return text.match(/^[ \t]*>>> .*\n.*/gm)?.join("\n") ?? "";
  const start = text.search(path.endsWith(".rs") ? /#\[(cfg\(test\)|(\w+::)?test\b)/ : /\bif \(import\.meta\.vitest\)/);
  return start < 0 ? "" : text.slice(start);
}
