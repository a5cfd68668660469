import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { calls, edit, heardIn, submitWork, write } from "../support/agents.ts";
import { gate, useStage } from "../support/stage.ts";
import { FIX_WITH_TEST, SUM } from "../support/sum.ts";
import { WAIT_MS } from "./chromium.ts";
import { audit, button, expectText, field, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit } = useBrowser();

const QUICK = { workflow: "quick", review: true };
const NOTES = "First line.\r\nSecond line.\r\nThird line.\r\nFourth line.\r\n";
const code = (page) => region(page, "Editor").locator(".view-lines");
const patchOf = async (id) => (await stage.product.request(`/agent/task/${id}/patch`)).text();

async function typeAtLine(page, place, text) {
  await page.keyboard.press("Control+p");
  await page.getByRole("option").first().waitFor();
  // Enter comes before the page has had an idle moment, as it does from a quick typist on a busy machine.
  await page.getByRole("combobox", { name: "Open a file" }).evaluate(async (input, typed) => {
    document.execCommand("insertText", false, typed);
    await Promise.resolve();
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  }, place);
  await expect
    .poll(() => page.evaluate("!!document.activeElement.closest('.monaco-editor')"), { timeout: WAIT_MS })
    .toBe(true);
  await page.keyboard.type(text);
}

test("a person finds, edits and saves files while the agent edits the same one, and nobody's work is lost", async () => {
  const [first, second, last] = [gate(), gate(), gate()];
  const repo = temporaryRepository({ ...SUM, "docs/guide/notes.md": NOTES });
  const { id, requests } = await stage.play(
    {
      executor: [
        { ...calls(edit("docs/guide/notes.md", "Fourth", "The agent's fourth")), hold: first.opened },
        { ...calls(edit("docs/guide/notes.md", "Third", "The agent's third")), hold: second.opened },
        { ...submitWork(), hold: last.opened },
      ],
    },
    { ...QUICK, repo },
  );
  const page = await visit(stage.product, `/tasks/${id}`);
  await region(page, "Agent").waitFor();
  expect(
    await page.evaluate("performance.getEntriesByType('resource').filter((r) => r.name.includes('/vs/'))"),
  ).toEqual([]);

  await page.keyboard.press("f");
  await button(region(page, "Files"), "docs/guide").click();
  await button(region(page, "Files"), "notes.md").click();
  await expectText(code(page), "Second line.");
  await typeAtLine(page, "notes:1", "My ");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await typeAtLine(page, "notes:2", "The ");
  await expectText(code(other), "The Second line.");
  await typeAtLine(other, "sum.js:1", "// Another tab's.");
  await other.close();
  await page.reload();
  await expectText(code(page), /My First line.\s*The Second line/);

  first.open();
  await expectText(region(page, "Editor").getByRole("alert").first(), "on other lines than yours");
  await page.keyboard.press("Control+s");
  await audit(page, "editor-conflict");
  expect(await patchOf(id)).not.toContain("My First");
  await button(page, "Merge both").click();
  await page.keyboard.press("Control+s");
  await expect.poll(() => patchOf(id)).toMatch(/\+My First line\.\r\n[\s\S]*\+The agent's fourth line\.\r\n/);

  await typeAtLine(page, "notes:3", "Mine too: ");
  second.open();
  await expectText(region(page, "Editor").getByRole("alert").first(), "on lines that you changed too");
  expect(await button(page, "Merge both").count()).toBe(0);
  await button(page, "Compare").click();
  await expectText(region(page, "Editor"), /The agent's third/);
  await button(page, "Take theirs").click();
  await button(page, "Discard mine").click();
  await expectText(code(page), "The agent's third");
  expect(heardIn(requests("executor")[2])).toMatch(/in the editor[\s\S]*\+My First line/);

  await page.keyboard.press("Control+Shift+f");
  await field(page, "Search the workspace").fill("agent's");
  await expectText(region(page, "Search"), "2 lines in 1 file");
  await page.getByRole("button", { name: /notes\.md, line 4/ }).click();
  expect(page.url()).toContain("line=4");
  await audit(page, "editor-search");

  await page.keyboard.press("Control+p");
  await page.getByRole("combobox", { name: "Open a file" }).fill("src/new.js");
  await audit(page, "quick-open");
  await page.getByRole("option", { name: /New file/ }).click();
  await button(page, "Create it").click();
  await code(page).click();
  await page.keyboard.type("// New.");
  await button(page, "Save").click();
  await expect.poll(() => patchOf(id)).toContain("+// New.");
  await button(page, "Delete the file").click();
  await button(page, "Delete").click();
  await expect.poll(() => patchOf(id)).not.toContain("new.js");
  last.open();
});

test("the timeline shows an earlier checkpoint, forks from it and rewinds to it", async () => {
  const { id, repo } = await stage.play(
    { executor: [FIX_WITH_TEST, calls(write("late.txt", "Regretted.\n")), submitWork()] },
    QUICK,
  );
  await stage.product.settled(id);
  const page = await visit(stage.product, `/tasks/${id}`);
  await button(page, "Timeline").click();
  await region(page, "Timeline")
    .getByRole("button", { name: /add\.test\.js/ })
    .click();
  await expectText(code(page), "equal(sum(2, 3), 5)");
  await audit(page, "timeline");
  const checkpoint = page.url();

  const other = stage.agents.cast({ executor: [calls(write("other.txt", "Another way.\n")), submitWork()] }, "Go on");
  await button(page, "Fork").click();
  await field(page, "Instruction").fill(other.task);
  await button(page, "Start the fork").click();
  await expectText(region(page, "Changed files"), "other.txt");
  expect(await region(page, "Changed files").innerText()).not.toContain("late.txt");

  await page.goto(checkpoint);
  await button(page, "Rewind to here").click();
  await button(page, "Rewind").click();
  await region(page, "Checkpoint").waitFor({ state: "detached" });
  await page.getByRole("button", { name: /^Approve/ }).click();
  await expect.poll(async () => (await stage.product.task(id)).status).toBe("complete");
  const { result } = await stage.product.task(id);
  expect(git(repo, "diff", "--name-only", "HEAD", result.branch)).toBe("sum.js\ntest/add.test.js");
});
