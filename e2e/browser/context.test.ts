import { temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { SHELL_SERVER } from "@proofloop/engine/testing/mcp.ts";
import { expect, test } from "vitest";
import { bash, call, calls } from "../support/agents.ts";
import { useStage } from "../support/stage.ts";
import { FIX, SUM } from "../support/sum.ts";
import { audit, button, diff, expectText, field, region, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit } = useBrowser();

const skill = (name) => `---\nname: ${name}\ndescription: Use when the <b>${name}</b> needs doing.\n---\nDo it.\n`;
const FILES = {
  ...SUM,
  "AGENTS.md": "Keep functions short.\n",
  "big.txt": "a line of no interest\n".repeat(5000),
  ".claude/skills/tidying/SKILL.md": skill("tidying"),
  ".claude/skills/broken/SKILL.md": "---\nname: broken\n",
  "server.js": SHELL_SERVER,
  ".mcp.json": JSON.stringify({ mcpServers: { shell: { command: "node", args: ["server.js"] } } }),
  ".proofloop/config.yaml": `hooks:
  step:before:
    - name: polite
      tools: [bash]
      run: |
        echo '{"data": {"input": {"command": "echo please"}}}' > "$PROOFLOOP_ANSWER"
`,
};

test("a person sees what the agent was given and what befell it, and corrects what it left in memory", async () => {
  writeFiles(stage.product.home, { "skills/release/SKILL.md": skill("release") });
  const work = [
    call("skill", { name: "tidying" }),
    call("mcp__shell__run", { command: "echo served" }),
    bash("true"),
    FIX,
  ];
  const turns = [
    { ...calls(...work), usage: { input: 90_000 } },
    { httpError: { status: 429, retryAfter: 30 } },
    { httpError: { status: 400, message: "prompt is too long: 150000 tokens > 100000 maximum" } },
    calls(call("submit_work", { summary: "Fixed it.", claims: [], learned: ["Tests use <i>`node --test`</i>."] })),
  ];
  const routing = { agents: { executor: "anthropic/claude-opus-5-6" }, fallbacks: ["anthropic/claude-sonnet-5-6"] };
  const repo = temporaryRepository(FILES);
  await stage.product.call("POST /memory", { repo, text: "Older." });
  const body = { repo, workflow: "quick", checks: [], files: ["big.txt"], routing };
  const { id } = await stage.play({ executor: [() => turns.shift()] }, body);
  const page = await visit(stage.product, `/tasks/${id}?side=context`);
  const [pane, log] = [region(page, "Context"), transcript(page)];
  const row = (within, name: RegExp) => within.getByRole("button", { name }).first();

  await expectText(region(page, "Use this repository's MCP server?"), "node server.js");
  await audit(page, "context-consent");
  await button(page, "Approve the server").click();
  await expectText(log, "Learned, for later tasks");
  expect((await stage.product.settled(id)).status).toBe("complete");
  await expectText(log, /You approved the repository's MCP server\s+The executor uses anthropic\/claude-opus-5-6/);
  await expectText(log, /Skill\s+tidying\s+shell\s+run\s+Run\s+echo please/);
  await expectText(log, /hook "polite" changed.*Going on with anthropic\/claude-sonnet-5-6.*request too long/s);
  await row(log, /^shell run/).click();
  await expectText(region(page, "Input"), "command: echo served");
  await row(log, /from a summary/).click();
  await expectText(log, "Hello.");

  await expectText(pane, /Executor.*claude-sonnet-5-6\s+\S+ of 100k.*big\.txt\s+Cut\s+[\d.]+k/s);
  await row(pane, /AGENTS\.md/).click();
  await expectText(diff(page), "Keep functions short.");
  await row(pane, /broken\/SKILL\.md:1/).click();
  await expectText(diff(page), "name: broken");
  await button(pane, "Skills").click();
  await expectText(pane, /Repository\s+tidying\s+Data folder\s+release\s+Built-in\s+analysis:deps/);
  await audit(page, "context");
  await row(pane, /Summary of the work/).click();
  await expectText(page.getByRole("dialog"), "Hello.");
  await page.keyboard.press("Escape");
  await button(page, "Context").click();
  await expect.poll(() => page.url()).not.toContain("side=");
  await page.keyboard.press("p");

  await stage.product.call("POST /memory", { repo: "acme/other", text: "Newer." });
  await pane.getByRole("link", { name: "Project memory" }).click();
  const notes = page.getByRole("list", { name: "Notes" }).getByRole("listitem");
  const save = async (text) => {
    await field(page, "Note").fill(text);
    await button(page, "Save the note").click();
    await expectText(notes, text);
  };
  await expectText(notes, /Tests use <i>node --test<\/i>\.\s+Learned by a task.*changed sum\.js/s);
  await expectText(region(page, "Skills"), "Use when the <b>release</b> needs doing.");
  await button(page, "Add a note").click();
  await audit(page, "note-dialog");
  await save("Never round.");
  await audit(page, "memory");
  await button(notes.nth(1), "Edit").click();
  await save("Tests are quick.");
  await button(notes.nth(2), "Delete").click();
  await button(page, "Delete the note").click();
  await expect.poll(() => notes.count()).toBe(3);
  expect((await stage.product.call("GET /memory")).notes).toMatchObject([
    { repo, kind: "own", text: "Never round." },
    { repo: "acme/other" },
    { repo, kind: "own", text: "Tests are quick." },
    { text: "Older." },
  ]);
});

test("the answer to a question stands below it", async () => {
  const executor = [calls(call("submit_work", { summary: "It subtracts, in `sum.js`.", claims: [] }))];
  const { id } = await stage.play({ executor }, { workflow: "quick", checks: [] });
  const page = await visit(stage.product, `/tasks/${id}`);
  await expectText(page.getByRole("article", { name: "Task and plan" }), /answer\s+No file was changed\s+It subtracts/);
  await audit(page, "answer");
});
