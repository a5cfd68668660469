import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { treeWith } from "../context/authored/testing.ts";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { testAgent } from "../tools/test-agent.ts";
import { lintCommands } from "./actions/checks.ts";
import { dependencyCommands } from "./actions/dependencies.ts";
import { listSkills } from "./index.ts";
import { instructionsOf } from "./instructions.ts";
import { bestSkills } from "./offer.ts";
import { loadSkills } from "./registry.ts";

const skill = (name: string, description: string, more = "", body = "Do it.") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n${body}\n`;

async function ownSkills(files, links = {}) {
  const { skills, faults } = await listSkills(temporaryFolder(), treeWith(files, links));
  return { skills: skills.filter(({ source }) => source !== "built-in"), faults };
}

async function offered(files, request: string, agent = {}) {
  const { skills } = await loadSkills(temporaryFolder(), treeWith(files));
  const asker = { agent: { tools: ["skill", "bash"], skills: ["*"], ...agent }, request };
  return bestSkills(skills, asker, request).map(({ name }) => name);
}

test("thirteen are built in, and all but the four for coding are actions", async () => {
  const { skills, faults } = await listSkills(temporaryFolder(), null);
  const names = (isAction: boolean) =>
    skills.flatMap((each) => (each.isAction === isAction ? each.name : [])).join(" ");
  expect(names(false)).toBe("coding:debug coding:explain coding:generate coding:refactor");
  expect(names(true)).toBe(
    "analysis:deps analysis:scan git:branch git:clone git:commit git:diff git:pr testing:lint testing:run",
  );
  expect(faults).toEqual([]);
});

test("the nearer overrides the farther, an action too, with no restart", async () => {
  const home = temporaryFolder();
  const files = {};
  const inForce = async () =>
    (await listSkills(home, treeWith(files))).skills.filter(({ name }) => name === "git:diff");
  for (const folder of ["prompts/skills", "skills"]) {
    const path = `${folder}/diff/SKILL.md`;
    writeFiles(home, { [path]: skill("git:diff", folder) });
    expect(await inForce()).toEqual([
      { name: "git:diff", description: folder, source: "data folder", path, isAction: false },
    ]);
  }
  for (const folder of [".claude", ".agents", ".proofloop"]) {
    files[`${folder}/skills/diff/SKILL.md`] = skill("git:diff", folder);
    expect(await inForce()).toMatchObject([{ description: folder, source: "repository" }]);
  }
  rmSync(join(home, "skills"), { recursive: true });
  expect((await listSkills(home, null)).skills.map(({ description }) => description)).toContain("prompts/skills");
});

test("linked and grouped folders are followed, and give each skill and fault once", async () => {
  const found = await ownSkills(
    {
      ".agents/skills/web/a/SKILL.md": skill("a", "A"),
      "b/skill.md": skill("b", "B"),
      ".agents/skills/c/SKILL.md": "",
    },
    {
      ".claude/skills": "../.agents/skills/",
      ".agents/skills/b": "../../b",
      ".agents/skills/loop": ".",
      ".proofloop": "/",
    },
  );
  expect(found).toMatchObject({
    skills: [{ path: ".agents/skills/web/a/SKILL.md" }, { path: ".agents/skills/b/skill.md" }],
    faults: [{ path: ".agents/skills/c/SKILL.md" }],
  });
});

test.each([
  ["description: Use when: the build fails", "Use when: the build fails"],
  ["description: For issue #12 # ours", "For issue #12"],
  ['description: "Say \\"hi\\" # twice"', 'Say "hi" # twice'],
  ["description: 'It's the user's'", "It's the user's"],
  ['description: "Red" means: stop', '"Red" means: stop'],
  ["description: [Beta] *Checks* things", "[Beta] *Checks* things"],
  ["description: >-\n  One: a\n\n  # two\nlicense: MIT", "One: a # two"],
  ["description:\n  One\n  Use when: two\nthree", "One Use when: two three"],
  ["# ours\n\nDescription : 1.10\nargument-hint: [a] [b\nallowed-tools: Bash(git:*)", "1.10"],
])("%j loads whole, also with a BOM and CRLF", async (matter, description) => {
  const text = `---\n${matter}\n---\nDo it.\n`;
  for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    expect(await ownSkills({ ".claude/skills/fix/SKILL.md": saved })).toMatchObject({
      skills: [{ name: "fix", description }],
      faults: [],
    });
  }
});

test.each([
  ["# Only a heading", 1, "no description"],
  ["---\nname: a\ndescription: A\nDo it.", 1, "never ends"],
  ["---\nname: a\ndescription:\n---", 3, "no description"],
  [skill("a", '"Half'), 3, "never closed"],
  [skill("[a", "A"), 2, "never closed"],
  ["---\nname: a\ndescription A\n---", 3, "key: value"],
  [skill("GOOD", "Other", "", "Other."), null, "same name"],
])("%j is named with its line, and the others load", async (text, line, cause) => {
  expect(
    await ownSkills({ ".claude/skills/good/SKILL.md": skill("good", "G"), ".claude/skills/other/SKILL.md": text }),
  ).toMatchObject({
    skills: [{ name: "good" }],
    faults: [{ path: ".claude/skills/other/SKILL.md", line, message: expect.stringContaining(cause) }],
  });
});

test("a skill with no front matter loads with its first paragraph, and the person is told", async () => {
  expect(
    await ownSkills({ ".claude/skills/-2d/SKILL.md": "# Shapes\r\n\r\nDraws\r\nthem.\r\n\r\nMore." }),
  ).toMatchObject({
    skills: [{ name: "-2d", description: "Draws them." }],
    faults: [{ line: 1, message: expect.stringContaining("stands in") }],
  });
});

test("skills are ranked by name, keywords and description, and the list is bounded", async () => {
  const files = {
    ".claude/skills/x/SKILL.md": skill("schema", "Writes database migrations"),
    ".claude/skills/y/SKILL.md": skill("money", "Rounding", "metadata:\n  keywords: [invoice, tax]\n"),
  };
  for (let count = 0; count < 200; count++) files[`.claude/skills/s${count}/SKILL.md`] = skill(`s${count}`, "Helps");
  expect(await offered(files, "Our invoices are off")).toHaveLength(30);
  expect((await offered(files, "Our invoices are off"))[0]).toBe("money");
  expect((await offered(files, "The migration of the database"))[0]).toBe("schema");
  expect((await offered(files, "Upgrade the vulnerable packages"))[0]).toBe("analysis:deps");
  expect((await offered(files, "Fix the crash, with git:pr")).slice(0, 2)).toEqual(["git:pr", "coding:debug"]);
  for (const path in files) files[path] = skill("", "long ".repeat(300));
  expect(await offered(files, "long", { skills: ["s*"] })).toHaveLength(5);
});

test("an agent is offered those that it lists and can run, and one for people only when it is named", async () => {
  const files = { ".claude/skills/ship/SKILL.md": skill("ship", "Releases", "disable-model-invocation: true\n") };
  const agent = { tools: ["skill"], skills: ["git:*", "testing:run", "ship"] };
  expect(await offered(files, "The shipment", agent)).toEqual(["git:diff", "git:pr"]);
  expect(await offered(files, "Then /ship it", agent)).toContain("ship");
  expect(await offered(files, "", { skills: [] })).toEqual([]);
});

test("a data-folder skill's files can be read in pages and run, but not its secrets or what it links to", async () => {
  const home = temporaryFolder();
  writeFiles(home, {
    "outside.txt": "private",
    "skills/pdf/SKILL.md": skill("pdf", "Fills forms", "", "Run scripts/fill.sh {{ now }}"),
    "skills/pdf/scripts/fill.sh": "#!/bin/sh\necho filled",
    "skills/pdf/references/long.md": `${"a".repeat(30_000)}the end`,
    "skills/pdf/.env": "private",
    "skills/pdf/settings.json": '{ "key": "made-up-private-key" }',
  });
  symlinkSync("../../outside.txt", join(home, "skills/pdf/link.txt"));
  const [pdf] = (await loadSkills(home, null)).skills;
  const agent = await testAgent();
  const use = async (input: string) =>
    (await instructionsOf(pdf, { input, tool: agent.context, keys: ["made-up-private-key"] })).result.text;

  const text = await use("");
  expect(text).toContain("Run scripts/fill.sh {{ now }}");
  expect(text).toContain("input: references/long.md, scripts/fill.sh, settings.json\n");
  const command = `cd ${/begin at (\S+),/.exec(text)?.[1]} && scripts/fill.sh && ! grep -r private .`;
  expect(await agent.call("bash", { command })).toMatchObject({
    isError: false,
    text: expect.stringMatching(/^filled/),
  });
  expect(await use("./references/long.md")).toContain("references/long.md#2");
  expect(await use("references/long.md#2")).toBe("the end");
  for (const file of ["link.txt", "../../outside.txt"]) expect(await use(file)).toContain(`has no file ${file}`);
});

test.each([
  [
    { "package.json": '{"scripts":{"lint":"x","lint:fix":"x","typecheck":"x"}}' },
    ["npm run lint", "npm run typecheck"],
  ],
  [{ "package.json": "{}", "biome.json": "{}" }, ["node_modules/.bin/biome check ."]],
  [{ "pyproject.toml": "[tool.ruff.lint]", "go.mod": "" }, [expect.stringMatching(/ ruff check \.$/), "go vet ./..."]],
  [{ Makefile: "lint: tools\n", "go.mod": "" }, ["make lint"]],
  [{ "package.json": "{" }, []],
])("the linters of %j", async (files, commands) => {
  expect(await lintCommands(treeWith(files))).toEqual(commands);
});

test("dependencies are checked with the project's own package manager", async () => {
  const tree = treeWith({ "package.json": '{"packageManager":"pnpm@9.1.0"}' });
  expect(await dependencyCommands(tree)).toEqual(["npx --yes pnpm@9.1.0 outdated", "npx --yes pnpm@9.1.0 audit"]);
});
