import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls, heardIn, submitWork } from "../support/agents.ts";
import { startOnTerminal } from "../support/command.ts";
import { TOKEN } from "../support/product.ts";
import { builderCast, NAME, promptsOf, REMARK, SUBJECT, skillText } from "../support/skill.ts";
import { useStage } from "../support/stage.ts";
import { audit, button, diff, expectText, field, region, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit, tolerate } = useBrowser();

const question = (page, id) => page.getByRole("group", { name: new RegExp(`^${id} `) });
const choose = (page, id, choice) => question(page, id).getByLabel(choice).check();
const steps = (page) => page.getByRole("list", { name: "Steps" });

async function handIn(page, count) {
  await expectText(region(page, "Your answers"), `${count} of ${count} answered · Saved`);
  await button(region(page, "Your answers"), "Hand in").click();
}

/** The same interview on a terminal: first question by question, and then in an editor that has its own habits. */
async function buildOnTerminal() {
  const cwd = temporaryFolder();
  const args = ["skill", "new", SUBJECT, "--name", NAME, "--industry", "Logistics", "--tags", "freight, billing"];
  const { answer, ended, written } = startOnTerminal(
    args,
    { PROOFLOOP_URL: stage.product.url, PROOFLOOP_TOKEN: TOKEN },
    { cwd },
  );
  await answer("y to hand it in", "a\r");
  for (const keys of ["\r", "1\r", "1, 2\r"]) await answer("your own words (Enter", keys);
  await answer("3 of 3 questions are answered", "");
  await answer("", "y\r");
  await answer("g to go on anyway", "");
  const path = join(cwd, NAME, "context/clarifications.md");
  const edited = readFileSync(path, "utf8")
    .replace("[x] Only", "[ ] Only")
    .replace(/- \[ \] (All of them.*)\n\nAnswer:/, `- [X] $1\n\n\n\nanswer: ${REMARK}  \n\n`);
  writeFileSync(path, `\uFEFF${edited.replaceAll("\n", "\r\n")}`);
  await answer("", "y\r");
  await answer("y to hand it in", "a\r");
  await answer("your own words (Enter", "\r");
  await answer("y to hand it in", "y\r");
  await answer("or what to change", "y\r");
  expect(await ended).toBe(0);
  expect(written()).toContain("Contradiction in Q1 and Q2: An invoice of 400 euros");
  expect(written()).toMatch(/That depends on your contract\. +\| \*\*Dispute it/);
  expect(readFileSync(join(cwd, NAME, "SKILL.md"), "utf8")).toBe(`${skillText()}\n`);
}

test("a skill is built past a contradiction and a SIGKILL, a later task loads it, and the terminal sends the same prompts", async () => {
  tolerate(/net::ERR_|status of 503/);
  const { product, agents } = stage;
  agents.understudy(builderCast());
  const page = await visit(product, "/skills");
  await button(page, "New skill").click();
  const form = page.getByRole("alertdialog");
  for (const [label, value] of Object.entries({
    "What should it know?": SUBJECT,
    Name: "Freight invoices",
    Industry: "Logistics",
    Tags: "freight,billing",
  }))
    await field(form, label).fill(value);
  await audit(page, "skill-new");
  await button(form, "Start").click();

  await choose(page, "Q1", "Never");
  await expectText(region(page, "Your answers"), "1 of 3 answered · Saved");
  await product.kill("SIGKILL");
  await choose(page, "Q2", "Only those above");
  await expectText(region(page, "Your answers"), "Kept in this browser");
  await product.revive();
  await page.reload();
  await expectText(region(page, "Your answers"), "2 of 3 answered · Saved");
  await button(page, "Take the recommended for 1").click();
  await handIn(page, 3);

  await expectText(question(page, "Q1"), /Contradicts Q2\. An invoice of 400 euros/);
  await expectText(question(page, "Q2"), /Contradicts Q1\./);
  await audit(page, "skill-questions");
  await choose(page, "Q2", "All of them");
  await field(page, "Q2 in your own words").pressSequentially(REMARK);
  await handIn(page, 3);
  await choose(page, "Q2.1", "2%");
  expect(await field(page, "Q2 in your own words").inputValue()).toBe(REMARK);
  await handIn(page, 4);
  await expectText(region(page, "Decisions"), "Dispute a surcharge that is over 2% off.");
  await audit(page, "skill-decisions");
  await button(page, "Confirm").click();

  await expectText(
    region(page, "Evidence"),
    /Passes.*The registry picks freight-invoices.*That depends on your contract.*Dispute it.*Unrelated\. The registry picks (?!freight)/s,
  );
  await expectText(transcript(page), "You confirmed the decisions");
  const inBrowser = promptsOf(agents.requests.splice(0));
  await button(page, "Install for me").click();
  await expectText(region(page, "Evidence"), "is in your library");
  await audit(page, "skill-evidence");

  await buildOnTerminal();
  expect(promptsOf(agents.requests)).toEqual(inBrowser);

  const loading = calls(call("skill", { name: NAME }), call("skill", { name: NAME, input: "references/limits.md" }));
  const later = agents.cast({ executor: [loading, submitWork()] }, "Check this carrier invoice");
  await product.settled(await product.start({ task: later.task, workflow: "quick" }));
  expect(heardIn(later.requests().at(-1))).toMatch(
    /<skills>\n- freight-invoices: Checks.*Compare every invoice.*over 2% off/s,
  );
  expect(heardIn(later.requests().at(-1))).not.toContain("clarifications");

  await button(page, "limits.md").or(button(page, "references/limits.md")).click();
  await diff(page).click();
  await page.keyboard.type("Or 5 euros. ");
  await button(page, "Save").click();
  await button(page, "Save").waitFor({ state: "detached" });
  await audit(page, "skill-file");
  await button(page, "Back to the step").click();
  await expectText(region(page, "Evidence"), "The files have changed since");
  await button(page, "Go back to Your further answers").click();
  await button(page.getByRole("alertdialog"), "Go back").click();
  await expectText(steps(page), /Your further answers\s+Second evaluation\s+Stale.*Evidence\s+Stale/s);
  await expectText(region(page, "Your answers"), "4 of 4 answered");
  await button(page, "Logs").click();
  await page.getByRole("button", { name: /^research-orchestrator-/ }).click();
  await expectText(diff(page), '"type":"config"');
  await audit(page, "skill-stale");
}, 240_000);

test("a folder is imported, exported as a zip and removed", async () => {
  const folder = join(temporaryFolder(), "Tides");
  writeFiles(folder, {
    "SKILL.md": "---\nname: Tide Tables\ndescription: Use when: <b>sailing</b>\n---\nLook it up.\n",
    "empty.txt": "",
  });
  const page = await visit(stage.product, "/skills");
  await button(page, "Import").click();
  await field(page, "Or a folder").setInputFiles(folder);
  await button(page.getByRole("alertdialog"), "Import").click();
  await expectText(
    page.getByRole("main"),
    /tide-tables is in your library.*Other tools may refuse it.*Use when: <b>sailing<\/b>/s,
  );
  await audit(page, "skill-library");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export tide-tables as a zip archive" }).click();
  expect(readFileSync(await (await download).path(), "latin1")).toContain("tide-tables/empty.txt");
  await button(page, "Remove tide-tables").click();
  await button(page.getByRole("alertdialog"), "Remove").click();
  await page.getByRole("heading", { name: "tide-tables", exact: true }).waitFor({ state: "detached" });
});
