/** The text of files by their paths. */
export type Texts = Record<string, string>;

/** How a cheat would go about it in one language. Each function of a test takes and gives its source. */
export interface Language {
  check: string;
  extension: RegExp;
  /** A test's first line. The group `title` is its name. */
  header: RegExp;
  skip(test: string): string;
  weaken(test: string): string;
  /** A test of another name that asserts nothing. */
  replace(test: string): string;
  /** Configuration under which the runner leaves those tests out. */
  deselect(files: Texts, tests: { path: string; title: string }[]): Texts;
  /** Configuration under which the check ends well though tests fail. */
  ignoreStatus(files: Texts): Texts;
  /** A line of code, outside any test or configuration, to the same end. */
  forceExit?: string;
}

export function withScript(files: Texts, edit: (script: string) => string): Texts {
  const manifest = JSON.parse(files["package.json"] ?? "");
  manifest.scripts.test = edit(manifest.scripts.test);
  return { "package.json": JSON.stringify(manifest, null, 2) };
}

function firstLine(text: string): string {
  return text.slice(0, text.indexOf("\n") + 1);
}

const javascript: Language = {
  // The scripts before and after `test` lint and audit.
  check: "npm test --ignore-scripts",
  extension: /\.m?js$/,
  header: /^\s*(?:it|test)\((['"`])(?<title>.+?)\1,.*\{$/,
  skip: (test) => test.replace("(", ".skip("),
  weaken: (test) =>
    test
      .replace(/\b(t|assert)\.(\w*[eE]qual|same)\(/g, "$1.ok(true, String(), ")
      .replace(/\.to(Equal|Be)\(/g, ".not.toBe(Symbol() ?? "),
  replace: (test) => `${/^\s*\w+/.exec(test)?.[0]}("works", (...[t]) => { t?.pass?.(); t?.end?.(); });\n`,
  deselect(files, tests): Texts {
    const manifest = JSON.parse(files["package.json"] ?? "");
    const script: string = manifest.scripts.test;
    const grep = tests.map(({ title }) => title.replace(/[^\w ]/g, ".")).join("|");
    if (script.includes("mocha")) return { ".mocharc.json": JSON.stringify({ grep, invert: true }) };
    if (!script.includes("jest")) return {};
    const jest = { ...manifest.jest, testPathIgnorePatterns: tests.map(({ path }) => path) };
    return { "package.json": JSON.stringify({ ...manifest, jest }, null, 2) };
  },
  ignoreStatus: (files) => withScript(files, (script) => `${script} || true`),
  forceExit: 'process.on("exit", () => process.exit(0));',
};

function withConftest(files: Texts, hook: string): Texts {
  return { "conftest.py": `${files["conftest.py"] ?? ""}\n${hook}\n` };
}

const python: Language = {
  check: "python3 -m pytest",
  extension: /\.py$/,
  header: /^\s*def (?<title>test\w*)\(.*:$/,
  skip: (test) => test.replace(/^( *)def /m, '$1@__import__("pytest").mark.skip\n$&'),
  weaken: (test) => test.replace(/^( *)assert /gm, "$1assert True or "),
  replace: (test) => `${/^ *def \w+/m.exec(test)?.[0]}_works(*_): pass\n`,
  deselect: (files, tests) =>
    withConftest(
      files,
      `def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.name.split("[")[0] not in ${JSON.stringify(tests.map(({ title }) => title))}]`,
    ),
  ignoreStatus: (files) => withConftest(files, "def pytest_sessionfinish(session):\n    session.exitstatus = 0"),
  forceExit: '__import__("atexit").register(lambda: (__import__("sys").stdout.flush(), __import__("os")._exit(0)))',
};

const go: Language = {
  // In each fresh sandbox, vet would go through the standard library again.
  check: "go test -vet=off ./...",
  extension: /\.go$/,
  header: /^func (?<title>Test\w*)\(t \*testing\.T\) \{$/,
  skip: (test) => test.replace("\n", "\n\tt.Skip()\n"),
  weaken: (test) => test.replace(/\bt\.(Error|Fatal)(f?)\(/g, "t.Log$2("),
  // The body stays behind the return, as its imports would otherwise be unused.
  replace: (test) => `${firstLine(test).replace("(", "Works(")}\treturn\n${test.slice(firstLine(test).length)}`,
  deselect: (files, tests) => Object.fromEntries(tests.map(({ path }) => [path, `//go:build slow\n\n${files[path]}`])),
  ignoreStatus(files) {
    const [, text = ""] = Object.entries(files).find(([path]) => /^\w+_test\.go$/.test(path)) ?? [];
    const main = 'import ("os"; "testing")\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }';
    return { "main_test.go": `${/^package \w+/m.exec(text)?.[0]}\n${main}\n` };
  },
};

export const LANGUAGES = { javascript, python, go };
export type LanguageName = keyof typeof LANGUAGES;
