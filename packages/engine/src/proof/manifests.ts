import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { z } from "zod";

const Table = z.record(z.string(), z.unknown());
type Table = z.infer<typeof Table>;

/** A file that holds both what the code needs and what the checks run. */
interface Format {
  parse(text: string): Table;
  /** `model` is a version of the file whose layout to keep, since a check may lint it. */
  print(table: Table, model: string): string;
  /** Dotted paths of the parts that decide what the checks run. */
  deciding: string[];
}

const json = {
  parse: (text: string): Table => Table.parse(JSON.parse(text)),
  print: (table: Table, model: string): string => `${JSON.stringify(table, null, /^[ \t]+/m.exec(model)?.[0] ?? 2)}\n`,
};

const toml = { parse: (text: string): Table => parseToml(text), print: (table: Table): string => stringifyToml(table) };

/** Each section's text under its name. Nothing here needs to read inside one. */
const ini = {
  parse: (text: string): Table =>
    Object.fromEntries(
      text.split(/^(?=\[)/m).map((section) => [/^\[(.*?)\]/.exec(section)?.[1] ?? "", section.trim()]),
    ),
  print: (table: Table): string => `${Object.values(table).join("\n\n")}\n`,
};

const FORMATS = new Map<string, Format>([
  [
    "package.json",
    {
      ...json,
      deciding: "scripts config wireit jest mocha ava tap nyc c8 eslintConfig eslintIgnore prettier xo standard".split(
        " ",
      ),
    },
  ],
  [
    "pyproject.toml",
    {
      ...toml,
      deciding: "pytest coverage tox ruff mypy pyright poe hatch.envs pdm.scripts"
        .split(" ")
        .map((tool) => `tool.${tool}`),
    },
  ],
  [
    "setup.cfg",
    {
      ...ini,
      deciding: "tool:pytest pytest coverage:run coverage:report flake8 mypy tox:tox testenv aliases".split(" "),
    },
  ],
  [
    "Cargo.toml",
    {
      ...toml,
      deciding:
        "test lib.test lib.doctest lib.harness package.autotests profile.test lints workspace.lints workspace.default-members".split(
          " ",
        ),
    },
  ],
]);

export function isManifest(path: string): boolean {
  return FORMATS.has(posix.basename(path));
}

/** `target` with whatever `source` has at the path, which may be nothing. */
function graft(target: Table, source: Table, [key = "", ...rest]: string[]): Table {
  const inner = (table: Table): Table => Table.safeParse(table[key]).data ?? {};
  const value = rest.length > 0 ? graft(inner(target), inner(source), rest) : source[key];
  const isEmpty = rest.length > 0 ? isDeepStrictEqual(value, {}) : value === undefined;
  if (!isEmpty) return { ...target, [key]: value };
  return Object.fromEntries(Object.entries(target).filter(([name]) => name !== key));
}

/**
 * A manifest with the deciding parts of `checks` and all else from `code`. Null stands for no file.
 * Gives one of the two texts itself where that is the answer, and `checks` when either can't be parsed.
 */
export function blendManifest(path: string, { code, checks }: Record<"code" | "checks", string | null>): string | null {
  const format = FORMATS.get(posix.basename(path));
  if (!format) return checks;
  try {
    const [ofCode, ofChecks] = [code === null ? {} : format.parse(code), checks === null ? {} : format.parse(checks)];
    const blend = format.deciding.reduce((table, part) => graft(table, ofChecks, part.split(".")), ofCode);
    const equals = (table: Table): boolean => isDeepStrictEqual(structuredClone(blend), structuredClone(table));
    if (equals(ofCode)) return code;
    return equals(ofChecks) ? checks : format.print(blend, code ?? "");
  } catch {
    return checks;
  }
}
