import { readFileSync } from "node:fs";
import { git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, calls, heardIn, submitPlan, submitWork, write } from "../support/agents.ts";
import { gate, useStage } from "../support/stage.ts";
import { CHECKS, FIX, FIX_WITH_TEST, FIXED_SUM, SUM } from "../support/sum.ts";
import { LAN_NAME, NARROW } from "./chromium.ts";
import {
  alert,
  audit,
  button,
  composer,
  diff,
  expectText,
  field,
  region,
  sendMessage,
  submitTask,
  terminal,
  transcript,
} from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage((agents) => ({ ...agents.variables, PROOFLOOP_ALLOWED_HOSTS: LAN_NAME }));
const { visit, tolerate } = useBrowser();

test("a task goes from the form to a branch, revised at its plan and at its review, over plain HTTP", async () => {
  const repo = temporaryRepository(SUM);
  const working = gate();
  const play = stage.agents.cast({
    planner: [submitPlan("Flip the sign."), submitPlan("Flip the sign, and test it.")],
    executor: [
      calls(...FIX_WITH_TEST.calls, bash("echo seen-in-$((6 * 7))")),
      { text: "The sign was wrong.", ...submitWork(), hold: working.opened },
      calls(write("NOTES.md", "Sums add.\n")),
      submitWork(),
    ],
  });
  tolerate(/Cross-Origin-Opener-Policy header has been ignored/);
  const page = await visit({ loginUrl: stage.product.loginUrl.replace("127.0.0.1", LAN_NAME) });
  expect(await page.evaluate(() => [typeof crypto.randomUUID, typeof navigator.clipboard])).toEqual([
    "undefined",
    "undefined",
  ]);
  await submitTask(page, { task: play.task, repo }, { "Checks, one to a line": CHECKS[0] });

  await button(page, "Ask for changes").click();
  await page.keyboard.type("Add a test too.");
  await page.keyboard.press("Enter");
  await expectText(region(page, "Editor"), "Flip the sign, and test it.");
  await button(page, "Approve plan").click();

  await expectText(transcript(page), "The sign was wrong.");
  await expectText(diff(page), "a + b");
  await page.getByRole("tab", { name: "Agent" }).click();
  await expectText(terminal(page), "seen-in-42");
  await audit(page, "task-working");
  working.open();

  await expectText(region(page, "Proof"), /Proven[\s\S]*Old code, new tests\s+1 failed/);
  await button(page, "Request changes").click();
  await page.keyboard.type("Leave a note.");
  await page.keyboard.press("Enter");
  await expectText(region(page, "Ready for your review"), "3 files changed");
  expect(heardIn(play.requests("executor").at(-1))).toContain("Leave a note.");
  await region(page, "Changed files").getByRole("button", { name: "NOTES.md" }).click();
  await page.reload();
  await expectText(diff(page), "Sums add.");
  await expect.poll(() => page.locator(".line-insert").count()).toBe(1);
  expect(await page.locator(".line-delete").count()).toBe(0);
  expect(git(repo, "branch", "--list", "proofloop/*")).toBe("");

  await button(page, "Approve and deliver").click();
  await button(page, "Copy the git command").click();
  await expectText(region(page, "Delivered").getByRole("status"), "Copied");
  await composer(page).press("ControlOrMeta+V");
  const branch = (await composer(page).inputValue()).replace("git switch ", "");
  expect(git(repo, "show", `${branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(git(repo, "show", `${branch}:NOTES.md`)).toBe("Sums add.");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the patch" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain(`+${FIXED_SUM}`);
});

test("bad input is explained beside the form, which keeps what was typed", async () => {
  const page = await visit(stage.product);
  const [task, folder, repo] = ["Make sum add", temporaryFolder(), temporaryRepository(SUM)];
  await submitTask(page, { task: " " });
  await expectText(alert(page), "Describe the task first.");
  await submitTask(page, { task, repo: folder });
  await expectText(alert(page), new RegExp(`${folder}.* git repository`));
  await submitTask(page, { task, repo, branch: "mian" });
  await expectText(alert(page), /mian[\s\S]*main/);
  await audit(page, "start-bad-branch");
  await submitTask(page, { task, repo }, { "Budget in dollars": "2,50" });
  await expectText(alert(page), "such as 2 or 0.50");
  await audit(page, "start-options");
  await page.reload();
  expect(await field(page, "Task").inputValue()).toBe(task);
});

test("a message waits until the agent hears it, and cancelling keeps the work", async () => {
  const [first, never] = [gate(), gate()];
  const { id, requests } = await stage.play(
    { executor: [{ ...calls(FIX), text: "Starting.", hold: first.opened }, { hold: never.opened }] },
    { workflow: "quick" },
  );
  const page = await visit(stage.product, `/tasks/${id}`);
  await expectText(transcript(page), "Starting.");
  await sendMessage(page, "Mind the floats.");
  await expectText(transcript(page), /Mind the floats\.\s+Waiting for the agent to hear it/);
  first.open();
  await expect.poll(() => transcript(page).innerText()).not.toContain("Waiting for the agent");
  await expect.poll(() => heardIn(requests().at(-1))).toContain("Mind the floats.");

  await button(page, "Cancel the task").click();
  await expectText(region(page, "Cancelled"), "The work so far is kept");
  await expectText(diff(page), "a + b");
  await audit(page, "task-cancelled");
});

test("a narrow window has the same review, a pane at a time", async () => {
  const { id } = await stage.play({ executor: [FIX_WITH_TEST, submitWork()] }, { workflow: "quick", review: true });
  const page = await visit(stage.product, `/tasks/${id}`, { viewport: NARROW, colorScheme: "light" });
  await expectText(region(page, "Proof"), "Proven");
  await page.getByRole("tab", { name: "Changes" }).click();
  await expectText(diff(page), "a + b");
  await audit(page, "narrow-changes");
  await page.getByRole("tab", { name: "Output" }).click();
  await expectText(terminal(page), "exit code 0");
  await page.getByRole("tab", { name: "needs you" }).click();
  await button(page, "Reject").click();
  await field(page, "Reason").fill("Not now.");
  await button(page, "Reject and cancel").click();
  await expectText(transcript(page), "Not now.");
  expect(await stage.product.task(id)).toMatchObject({ status: "cancelled" });
});

test("the keyboard goes from the history to an approved plan, and the theme is remembered", async () => {
  const { id } = await stage.play({}, { mode: "plan", review: true });
  const page = await visit(stage.product, "/history");
  await expectText(page.getByRole("row").nth(1), "Needs approval");
  await button(page, "Switch to the light theme").click();
  await page.reload();
  await page.getByRole("row").nth(1).getByRole("link").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(255, 255, 255)");
  await audit(page, "history");
  await page.getByRole("row").nth(1).getByRole("link").press("Enter");
  await button(page, "Approve plan").waitFor();
  await page.keyboard.press("?");
  await expectText(page.getByRole("dialog"), "Keyboard shortcuts");
  await audit(page, "shortcuts");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("a");
  await page.keyboard.press("Enter");
  await expectText(transcript(page), "You approved the plan");
  expect(await stage.product.settled(id)).toMatchObject({ status: "awaiting_review" });
});
