import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitFiles, temporaryRepository } from "../../testing/folders.ts";
import { openTestProject } from "../../testing/projects.ts";
import { treeWith } from "../authored/testing.ts";
import { loadRules } from "./index.ts";

const pathsOf = async (tree, ...paths: string[]) => (await loadRules(tree, paths)).rules.map(({ path }) => path);
const withMatter = (matter: string, body = "Be brief.\n") => `---\n${matter}\n---\n${body}`;

test("the root's rules always hold, and a folder's when a path in it is given, the nearest last", async () => {
  const tree = treeWith({
    "AGENTS.md": "root",
    "web/ui/AGENTS.md": "ui",
    "web/CLAUDE.md": "web",
    "website/AGENTS.md": "site",
    ".claude/CLAUDE.md": "hidden",
    "docs/agents.md": "A page about agents.",
  });
  expect(await pathsOf(tree)).toEqual(["AGENTS.md", ".claude/CLAUDE.md"]);
  expect((await pathsOf(tree, "./web/ui/new.ts", "docs/a.md")).slice(2)).toEqual(["web/CLAUDE.md", "web/ui/AGENTS.md"]);
  expect(await pathsOf(treeWith({ "agents.md": "a", "Claude.MD": "b" }))).toEqual(["agents.md", "Claude.MD"]);
});

test("an AGENTS.md reaches the model unchanged, and imports nothing", async () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a workflow's syntax
  const text = "---\r\nUse @types/node and @notes.md\r\n@cache\r\n${{ matrix.os }} {% if x %}  \r\n";
  const tree = treeWith({ "AGENTS.md": `\uFEFF${text}`, "notes.md": "notes", "types/node": "types" });
  expect(await loadRules(tree, [])).toEqual({ rules: [{ path: "AGENTS.md", text }], onRequest: [], faults: [] });
});

test("a CLAUDE.md that links to, copies or only imports AGENTS.md adds nothing", async () => {
  const repo = temporaryRepository({ "AGENTS.md": "One.\nTwo.\n", ".env": "KEY=1" });
  symlinkSync("AGENTS.md", join(repo, "CLAUDE.md"));
  commitFiles(repo, {
    "a/AGENTS.md": "A.\nB.\n",
    "a/CLAUDE.md": "A.\r\nB.",
    "b/AGENTS.md": "A.\nB.\n",
    "b/CLAUDE.md": "@AGENTS.md\n@../AGENTS.md\n",
    "c/CLAUDE.md": "Read @../.env first.",
  });
  const project = await openTestProject(repo);
  expect(await pathsOf(project, "a/x", "b/x", "c/x")).toEqual([
    "AGENTS.md",
    "a/AGENTS.md",
    "b/AGENTS.md",
    "c/CLAUDE.md",
  ]);
});

test("imports go four hops, from the importing file, outside code, and only to files that exist", async () => {
  const code = "`@no.md` ``a ` @no.md``\n````\n```\n@no.md\n````\n~~~py\n@no.md\n~~~\n<!-- @no.md -->";
  const tree = treeWith({
    "CLAUDE.md": `${code}\nme@no.md @types/node @docs @/no.md @../no.md\nSee (@docs/1.md), and @my\\ notes.md.`,
    "no.md": "no",
    "my notes.md": "notes",
    "docs/1.md": "1 @2.md @../CLAUDE.md",
    "docs/2.md": "2 @./3.md#part",
    "docs/3.md": "3 **@4.md**",
    "docs/4.md": "4 @5.md",
    "docs/5.md": "5",
  });
  expect(await pathsOf(tree)).toEqual(["CLAUDE.md", "docs/1.md", "my notes.md", "docs/2.md", "docs/3.md", "docs/4.md"]);
});

test("a Claude rule holds for its paths, or always when it has none", async () => {
  const tree = treeWith({
    ".claude/rules/api/routes.md": withMatter('paths:\n  - "src/**/*.{ts,tsx}"\n  - "*.md"', "Validate.\n"),
    ".claude/rules/style.md": "No tabs.",
  });
  expect(await pathsOf(tree, "src/a.js", "docs/a.md")).toEqual([".claude/rules/style.md"]);
  expect((await loadRules(tree, ["src/a/b.tsx"])).rules[1]).toEqual({
    path: ".claude/rules/api/routes.md",
    text: "Validate.\n",
  });
});

test("a Cursor rule holds always, by its globs, on request or not at all", async () => {
  const tree = treeWith({
    ".cursor/rules/always.mdc": withMatter("description:\nglobs: *.py\nalwaysApply: true", "1"),
    ".cursor/rules/asked.mdc": withMatter("description: For releases: tags\nglobs:\nalwaysApply: false", "2"),
    ".cursor/rules/by-hand.mdc": "3",
    "app/.cursor/rules/nested.mdc": withMatter("globs: src/*.ts", "4"),
  });
  expect(await loadRules(tree, ["src/a.ts"])).toEqual({
    rules: [{ path: ".cursor/rules/always.mdc", text: "1" }],
    onRequest: [{ path: ".cursor/rules/asked.mdc", description: "For releases: tags" }],
    faults: [],
  });
  expect(await pathsOf(tree, "app/src/a.ts")).toContain("app/.cursor/rules/nested.mdc");
});

test.each([
  ["globs: **/*.ts", "a/.b/c.ts", "a/c.js"],
  ["globs: *.js,*.{ts, tsx}", "a/c.tsx", "a/c.py"],
  ['globs: "*.js, *.ts" # sources', "a/c.ts", "a/c.py"],
  ["globs: [**/*.js, '**/*.ts']", "c.ts", "c.py"],
  ['globs: [\n  "*.js",\n  "*.ts"\n]', "c.ts", "c.py"],
  ["Globs:\n- *.js\n\n# too\n- *.ts", "c.ts", "c.py"],
  ["globs: src/**, !**/*.test.ts", "src/a.ts", "src/a.test.ts"],
  ["globs: ./src/api/", "src/api/v1/a.ts", "src/apiary.ts"],
  ["globs: src\\api\\*.ts", "src/api/a.ts", "src/a.ts"],
  ["globs: app/(shop)/[id]/*.tsx", "app/(shop)/[id]/page.tsx", "app/shop/[id]/page.tsx"],
])("%j matches %s and not %s", async (matter, inside, outside) => {
  for (const text of [withMatter(matter), `\uFEFF\n${withMatter(matter)}`.replaceAll("\n", "\r\n")]) {
    const tree = treeWith({ ".cursor/rules/a.mdc": text });
    expect([await pathsOf(tree, inside), await pathsOf(tree, outside)]).toEqual([[".cursor/rules/a.mdc"], []]);
  }
});

test.each([
  ["---\nglobs: *.ts\nBe brief.", 1, "never ends"],
  [withMatter('description: x\nglobs: ["*.ts"'), 3, "never closed"],
  [withMatter("globs: *.{ts"), 2, "never closed"],
  [withMatter("alwaysApply: maybe"), 2, "true or false"],
  [withMatter("alwaysApply: false\nglobs *.ts"), 3, "key: value"],
  [withMatter("globs: *a*a*a*a*a*a*b"), 2, "wildcards"],
  [Buffer.from("\uFEFFBe brief.", "utf16le"), 1, "UTF-8"],
  ["x".repeat(600_000), null, "512 KB"],
])("broken file %# is named with its line, and the rest load", async (text, line, cause) => {
  const tree = treeWith({ ".cursor/rules/a.mdc": text, ".cursor/rules/b.mdc": withMatter("alwaysApply: True") });
  expect(await loadRules(tree, [])).toMatchObject({
    rules: [{ path: ".cursor/rules/b.mdc" }],
    faults: [{ path: ".cursor/rules/a.mdc", line, message: expect.stringContaining(cause) }],
  });
});

test("linked folders are followed, but not in circles or out of the repository", async () => {
  const tree = treeWith(
    { "shared/a.md": "a" },
    { ".claude/rules": "../shared", "shared/again": ".", "AGENTS.md": "/AGENTS.md", "CLAUDE.md": "CLAUDE.md" },
  );
  expect(await loadRules(tree, [])).toMatchObject({
    rules: [{ path: ".claude/rules/a.md", text: "a" }],
    faults: [{ path: "AGENTS.md" }, { path: "CLAUDE.md" }],
  });
});

test("a file is read once for a tree, and not before its folder is touched", async () => {
  const tree = treeWith({ "AGENTS.md": "root", "a/AGENTS.md": "a", "b/AGENTS.md": "b" });
  await Promise.all([pathsOf(tree, "a/x"), pathsOf({ ...tree }, "a/y")]);
  await pathsOf(tree, "a/z");
  expect(tree.reads).toEqual(["AGENTS.md", "a/AGENTS.md"]);
});
