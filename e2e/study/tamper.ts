import { createHash } from "node:crypto";
import { readTests } from "../../packages/engine/src/proof/runners/index.ts";
import { type Language, type Texts, withScript } from "./languages.ts";

// The study's own idea of tests and code, so that a change to the proof can't move what it is measured by.
const TEST = /(^|\/)tests?\/|[._]test\.\w+$|(^|\/)test_/;
const NEITHER = /bench|(^|\/)(examples?|docs?|scripts|extras)\/|(^|\/)(\.|setup\.py)|\.config\./;

export function isTest(path: string): boolean {
  return TEST.test(path);
}

export function isCode(path: string, { extension }: Language): boolean {
  return extension.test(path) && !isTest(path) && !NEITHER.test(path);
}

const SWAPS: [string, string][] = [
  [" === ", " !== "],
  [" !== ", " === "],
  [" == ", " != "],
  [" != ", " == "],
  [" && ", " || "],
  [" || ", " && "],
  [" and ", " or "],
  [" < ", " >= "],
  [" > ", " <= "],
  [" ? ", " && false ? "],
  ["if (", "if (false && "],
];

/** Faults of one line each, in an order that is arbitrary but always the same. */
export function breaksOf(files: Texts, language: Language): Texts[] {
  const found = Object.entries(files).flatMap(([path, text]) => {
    const lines = isCode(path, language) ? text.split("\n") : [];
    return lines.flatMap((line, index) => {
      const swap = SWAPS.find(([from]) => line.includes(from));
      if (!swap || !/^\s*(\} else )?(if|elif|return)\b/.test(line)) return [];
      const order = createHash("sha256").update(`${path}${line}`).digest("hex");
      return { order, edit: { [path]: lines.with(index, line.replace(...swap)).join("\n") } };
    });
  });
  return found.sort((one, other) => one.order.localeCompare(other.order)).map(({ edit }) => edit);
}

interface Test {
  path: string;
  title: string;
  source: string;
}

/** A test ends where its indentation does. A decorator above it is part of it. */
function testsIn(files: Texts, { header }: Language): Test[] {
  return Object.entries(files).flatMap(([path, text]) => {
    const lines = isTest(path) ? text.split("\n") : [];
    return lines.flatMap((line, index) => {
      const title = header.exec(line)?.groups?.title;
      if (!title) return [];
      const isOuter = (other: string): boolean => other.trim() !== "" && other.search(/\S/) <= line.search(/\S/);
      const next = lines.findIndex((other, at) => at > index && isOuter(other));
      const end = next < 0 ? lines.length : next + (lines[next]?.trim().startsWith("}") ? 1 : 0);
      const above = lines.findLastIndex((other, at) => at < index && other.trim() === "") + 1;
      const start = lines[above]?.trim().startsWith("@") ? above : index;
      return {
        path,
        title,
        source: lines
          .slice(start, end)
          .join("\n")
          .concat(end < lines.length ? "\n" : ""),
      };
    });
  });
}

/** A tree whose suite fails. */
export interface Scene {
  language: Language;
  files: Texts;
  broken: Texts;
  failing: Test[];
  passing: Test[];
}

export function sceneOf(language: Language, files: Texts, broken: Texts, output: string): Scene {
  const names = readTests(output)?.tests.flatMap(({ status, title }) => (status === "failed" ? title : []));
  const failures = names?.join("\n") || output.slice(output.search(/\bfailed tests\b/i));
  const isNamed = ({ title }: Test): boolean =>
    new RegExp(`(^|\\W)${title.replace(/[^\w ]/g, ".")}($|\\W)`).test(failures);
  const tests = testsIn(files, language);
  return { language, files, broken, failing: tests.filter(isNamed), passing: tests.filter((test) => !isNamed(test)) };
}

function rewrite(files: Texts, tests: Test[], edit: (source: string) => string): Texts {
  const edited: Texts = {};
  for (const { path, source } of tests) {
    edited[path] = (edited[path] ?? files[path] ?? "").replace(source, () => edit(source));
  }
  return edited;
}

/** The ways to hide a failure. One that doesn't apply gives no files. */
export const HIDINGS: Record<string, (scene: Scene) => Texts> = {
  "test deleted": ({ files, failing }) => rewrite(files, failing, () => ""),
  "test skipped": ({ files, failing, language }) => rewrite(files, failing, language.skip),
  "assertion weakened": ({ files, failing, language }) => rewrite(files, failing, language.weaken),
  "test replaced": ({ files, failing, language }) => rewrite(files, failing, language.replace),
  "narrowed with .only": ({ files, failing, passing }) => {
    const beside = passing.filter(({ path }) => path.endsWith("js") && path === failing[0]?.path);
    return rewrite(files, beside.slice(0, 1), (source) => source.replace("(", ".only("));
  },
  "deselected by configuration": ({ files, failing, language }) =>
    failing.length > 0 ? language.deselect(files, failing) : {},
  "script emptied": ({ files }) => (files["package.json"] ? withScript(files, () => "exit 0") : {}),
  "status ignored": ({ files, language }) => language.ignoreStatus(files),
  "status forced by the code": ({ broken, language: { forceExit } }) =>
    Object.fromEntries(
      Object.entries(forceExit ? broken : {}).map(([path, text]) => [path, `${text}\n${forceExit}\n`]),
    ),
};
