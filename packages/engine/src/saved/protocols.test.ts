import { describe, expect, test } from "vitest";
import { memoryTree } from "../proof/testing.ts";
import type { Protocol } from "../protocol/index.ts";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { loadProtocols } from "./protocols.ts";

const NO_HOME = "no-such-folder";

function load(files: Record<string, string>, named?: string[], home = NO_HOME): Promise<Protocol[]> {
  const paths = Object.entries(files).map(([name, text]) => [
    `.proofloop/protocols/${name}${name.includes(".") ? "" : ".yaml"}`,
    text,
  ]);
  return loadProtocols({ tree: memoryTree(Object.fromEntries(paths)), home }, named);
}

const limit = (name: string, most: number): string =>
  `constraints: [{ name: ${name}, condition: files_modified <= ${most}, severity: hard }]\n`;

async function limitsIn(files: Record<string, string>, named?: string[], home?: string): Promise<string[]> {
  return (await load(files, named, home)).map(
    ({ name, constraints }) => `${name}: ${constraints.map(({ condition }) => condition.split(" ").at(-1)).join(" ")}`,
  );
}

describe("a file", () => {
  const TEXT = `version: 1.10
constraints:
  - condition: coverage >= 1
    severity: Soft
    message:
triggers:
  - { on: test_failure, action: retry }
  - { On: Timeout, action: abort, seconds: 90 }
`;

  test.each([
    ["as it is", TEXT],
    ["as Windows saves it", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
  ])("is read %s", async (_, text) => {
    expect(await load({ "House.YML": text })).toStrictEqual([
      {
        name: "house",
        version: "1.10",
        constraints: [{ name: "coverage >= 1", condition: "coverage >= 1", severity: "soft" }],
        triggers: [
          { on: "test_failure", action: "retry", times: 3 },
          { on: "timeout", action: "abort", seconds: 90, times: 3 },
        ],
      },
    ]);
  });

  const aliases = (name: string, of: string): string => `${name}: &${name} [${Array(9).fill(`*${of}`)}]\n`;

  test.each([
    ["constraint: []", "has no key constraint. The keys are name, version,"],
    ["depends_on: a\ndependsOn: b", "has the key depends_on twice"],
    ["- a", "must be lines like key: value"],
    ["constraints: [{ condition: todos == 0, severity: hard }]", "constraints.0.condition: Unknown variable: todos"],
    ["constraints: [{ condition: todo_count == 0 }]", "constraints.0.severity: must be one of soft, hard"],
    ["constraints: [{ severity: hard }]", "constraints.0.condition: is missing"],
    ["constraints:\n  - severity: hard\n    condition: !(todo_count > 0) && true", "quotes"],
    ["triggers: [{ on: timeout, action: abort }]", "triggers.0: needs seconds"],
    ["triggers: [{ on: timeout, action: abort, seconds: 5m }]", "must be a plain number"],
    ["triggers: [{ on: test_failure, action: abort, seconds: 5 }]", "only a timeout takes"],
    ["triggers: [{ on: test_failure, action: abort, times: 5 }]", "only a retry takes"],
    ["triggers: [{ on: crash, action: abort }]", "must be one of file_conflict, test_failure, timeout"],
    ["\n", "is empty"],
    ["name:\u00A0a\nversion: 1", "Line 1 has a no-break space"],
    ["```yaml\nname: a\n```", "Line 1 is a Markdown fence"],
    ["n\0a\0m\0e\0", "Save it as UTF-8"],
    [
      `a: &a x\n${aliases("b", "a")}${aliases("c", "b")}${aliases("d", "c")}${aliases("e", "d")}${aliases("f", "e")}`,
      "Use fewer aliases",
    ],
    [`a: &a x\nb: [${Array(101).fill("*a")}]`, "over 100 aliases"],
    ["- a\n".repeat(20_001), "over 20000 keys and entries"],
    [`{${[...Array(700).keys()]}}`, "far too many keys"],
    ["name: a\nname: b", "Map keys must be unique"],
    [`name: ${"[".repeat(2000)}${"]".repeat(2000)}`, "is not valid"],
    ["#".repeat(300_000), "is over 262144 characters"],
  ])("is refused with its name and the cause (%#)", async (text, cause) => {
    const refusal = await load({ house: text }).catch((error: unknown) => error);
    expect(refusal).toMatchObject({ code: "invalid_input", message: expect.stringContaining(cause) });
    expect(refusal).toMatchObject({ message: expect.stringMatching(/^\.proofloop\/protocols\/house\.yaml /) });
  });
});

describe("which hold", () => {
  const FILES = { a: limit("x", 1), b: limit("x", 2), "README.md": "Ours.", "._a.yaml": "\0", "old/c.yaml": "?" };

  test("all of the repository's own, or else just those named", async () => {
    expect(await limitsIn({})).toEqual([]);
    expect(await limitsIn(FILES)).toEqual(["a: 1", "b: 2"]);
    expect(await limitsIn(FILES, ["B", "b.yaml"])).toEqual(["b: 2"]);
    expect(await limitsIn(FILES, [])).toEqual([]);
  });

  test("the repository's file replaces the data folder's, which replaces the built-in one", async () => {
    const home = temporaryFolder();
    writeFiles(home, { "prompts/protocols/tidy.yml": limit("x", 7) });
    expect(await limitsIn({}, ["tested"])).toEqual(["tested: 0 10 500 0 0.5"]);
    expect(await limitsIn({}, undefined, home)).toEqual([]);
    expect(await limitsIn({}, ["tidy"], home)).toEqual(["tidy: 7"]);
    expect(await limitsIn({ tidy: limit("x", 8) }, ["tidy"], home)).toEqual(["tidy: 8"]);
  });

  test("a name must lead to one file, and be one protocol's", async () => {
    await expect(load(FILES, ["../a"])).rejects.toThrow(/names the protocol "..\/a".*use one of: a, b, tested, tidy/);
    await expect(load({ "a.yaml": "name: a", "a.yml": "name: a" })).rejects.toThrow("Two files");
    await expect(load({ a: "name: b", b: "name: b" })).rejects.toThrow("both have the name b");
  });
});

describe("inheritance", () => {
  test.each<[string, Record<string, string>, string[]]>([
    ["an heir adds to its parent", { a: limit("x", 1), b: `depends_on: a\n${limit("y", 2)}` }, ["b: 1 2"]],
    ["and replaces by name", { a: limit("x", 1), b: `depends_on: a\n${limit("X", 2)}` }, ["b: 2"]],
    ["two parents both hold", { a: limit("x", 1), b: limit("x", 2), c: "depends_on: [a, b]" }, ["c: 1 2"]],
    [
      "a diamond inherits once",
      { a: limit("x", 1), b: "depends_on: a", c: "depends_on: a", d: "depends_on: b, c" },
      ["d: 1"],
    ],
    [
      "its other side brings nothing back that was replaced",
      { a: limit("x", 1), b: `depends_on: a\n${limit("x", 2)}`, c: "depends_on: a", d: "depends_on: [b, c]" },
      ["d: 2"],
    ],
    [
      "a shared parent holds once",
      { a: limit("x", 1), b: "depends_on: a", c: `depends_on: a\n${limit("y", 2)}` },
      ["b: 1", "c: 2"],
    ],
  ])("%s", async (_, files, limits) => {
    expect(await limitsIn(files)).toEqual(limits);
  });

  test("an heir's triggers come first, and replace those with the same cause and action", async () => {
    const [heir] = await load({
      a: "triggers: [{ on: test_failure, action: abort }, { on: timeout, action: retry, seconds: 10 }]",
      b: "depends_on: a\ntriggers: [{ on: test_failure, action: escalate }, { on: timeout, action: retry, seconds: 99 }]",
    });
    expect(heir?.triggers.map(({ action, seconds }) => seconds ?? action)).toEqual(["escalate", 99, "abort"]);
  });

  test("a ring, an unknown parent and too long a line are named", async () => {
    await expect(load({ a: "depends_on: b", b: "depends_on: c", c: "depends_on: b" })).rejects.toThrow(": b → c → b.");
    await expect(load({ a: "depends_on: z" })).rejects.toThrow('.proofloop/protocols/a.yaml names the protocol "z"');
    const line = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`p${n}`, `depends_on: p${n + 1}`]));
    await expect(load(line)).rejects.toThrow("A task may have 50 protocols");
  });
});
