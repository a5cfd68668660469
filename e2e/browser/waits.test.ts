import { expect, test } from "vitest";
import { bash, call, calls, edit, heardIn, KEY, submitWork, write } from "../support/agents.ts";
import { gate, useStage } from "../support/stage.ts";
import { FIX } from "../support/sum.ts";
import { NARROW } from "./chromium.ts";
import { audit, button, composer, expectText, field, region, sendMessage, statusBar, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit, tolerate } = useBrowser();

async function watch(executor, body = {}, look = {}) {
  const task = await stage.play({ executor }, { workflow: "quick", ...body });
  return { ...task, page: await visit(stage.product, `/tasks/${task.id}`, look) };
}

test("a question and two destructive commands each wait for their answer", async () => {
  const { page, requests } = await watch([
    calls(call("ask", { question: "Should `sum` take **floats** too?" })),
    calls(bash("rm -rf test")),
    calls(bash("mkdir scratch && rm -rf scratch && echo tidied-$((1 + 1))")),
    submitWork(),
  ]);
  await expectText(region(page, "The agent has a question"), "Should sum take floats too?");
  expect(await page.title()).toMatch(/^Needs input/);
  await audit(page, "wait-question");
  await sendMessage(page, "Integers only.");

  const guard = region(page, "Allow this command?");
  await expectText(guard, "rm -rf test");
  await audit(page, "wait-command");
  await button(guard, "Refuse").click();
  await field(guard, "Reason").fill("Those are needed.");
  await button(guard, "Refuse the command").click();
  await expectText(guard, "rm -rf scratch");
  await button(guard, "Allow once").click();
  await expectText(region(page, "Complete"), "No file was changed");
  expect(heardIn(requests().at(-1))).toMatch(/Integers only\.[\s\S]*Those are needed\.[\s\S]*tidied-2/);
});

test("a spent budget is raised, and a failed setup is corrected, where the task stopped", async () => {
  const { page } = await watch([calls(FIX), submitWork()], {
    setup: "echo no-such-$((400 + 4)); exit 3",
    checks: ["true"],
  });
  const setup = region(page, "The setup command failed");
  await expectText(setup, "no-such-404");
  await audit(page, "stop-setup");
  await field(setup, "Setup command").fill("true");
  await button(setup, "Resume").click();
  await expectText(region(page, "Delivered"), "proofloop/");

  const { id } = await stage.play({ executor: [calls(FIX), submitWork()] }, { budget_limit: 100, checks: [] });
  await page.goto(`${stage.product.url}/tasks/${id}`);
  const budget = region(page, "The budget is spent");
  await expectText(budget, "100");
  expect(await page.getByRole("main").innerText()).not.toMatch(/budget_limit|max_cost/);
  await audit(page, "stop-budget");
  await field(budget, "New budget in tokens").fill("500k");
  await button(budget, "Resume").click();
  await expectText(region(page, "Delivered"), "proofloop/");
  await expectText(statusBar(page), "of 500k tokens");
  expect(await transcript(page).innerText()).toContain("Resume it with a higher budget.");
});

test("a change that hides a test is put to the person", async () => {
  const { page } = await watch([
    calls(edit("sum.js", "a - b", "a * b"), edit("test/zero.test.js", 'test("', 'test.skip("')),
    submitWork(),
  ]);
  await expectText(region(page, "Proof"), /Disputed[\s\S]*adding zero changes nothing/);
  await expectText(region(page, "This change needs your judgement"), "The proof is disputed");
  expect(await transcript(page).innerText()).not.toContain("Proof, attempt");
  await expectText(page.getByRole("tab", { selected: true }), "Proof C");
  await audit(page, "wait-disputed");
});

test("a proof that keeps failing shows each attempt once", async () => {
  const { page } = await watch([calls(write("NOTES.md", "No fix.\n")), submitWork()], {
    checks: ["test ! -e NOTES.md"],
  });
  await region(page, "The proof keeps failing").waitFor();
  const earlier = /sent back (\d+) earlier/.exec(await region(page, "Proof").innerText())[1];
  expect((await transcript(page).innerText()).match(/Proof, attempt/g)).toHaveLength(Number(earlier));
});

test("eight tabs share six connections, outlast being offline and each approve, and a hidden one's title asks for the person", async () => {
  tolerate(/ERR_INTERNET_DISCONNECTED/);
  const asking = gate();
  // None exists, since a changed file would have each tab load the editor.
  const folders = Array.from({ length: 8 }, (_, place) => `tab-${place}`);
  const removals = { ...calls(...folders.map((folder) => bash(`rm -rf ${folder}`))), hold: asking.opened };
  // A narrow window has less to draw.
  const { id, page: first } = await watch([removals, submitWork()], { checks: [] }, { viewport: NARROW });
  // A browser without a screen counts every tab as visible.
  const make = (tab, value) =>
    tab.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const tabs = [first];
  while (tabs.length < 8) {
    await transcript(tabs[0]).waitFor();
    await make(tabs[0], "hidden");
    tabs.unshift(await first.context().newPage());
    await tabs[0].goto(first.url());
  }
  await transcript(tabs[0]).waitFor();
  await first.context().setOffline(true);
  await expectText(tabs[0].getByRole("main"), "Offline.");
  asking.open();
  await stage.product.settled(id);
  await first.context().setOffline(false);
  await expect.poll(() => first.title()).toMatch(/^Needs approval/);

  for (const [place, tab] of tabs.entries()) {
    await make(tab, "visible");
    await button(region(tab, "Allow this command?").filter({ hasText: folders[place] }), "Allow once").click();
    await transcript(tab).getByText("You approved the command").nth(place).waitFor();
    await make(tab, "hidden");
  }
  await make(tabs[0], "visible");
  await region(tabs[0], "Complete").waitFor();
  expect((await transcript(tabs[0]).innerText()).match(/(?<=rm -rf )tab-\d/g)).toEqual(folders);
});

test("a page says when the server is gone, catches up with no repeat, and asks for the key that was lost", async () => {
  tolerate(/net::ERR_|status of 503/);
  const crashed = gate();
  const { page } = await watch(
    [
      { text: "Before the crash.", ...calls(FIX) },
      { text: "Across the crash.", ...submitWork(), hold: crashed.opened },
    ],
    { anthropic_key: KEY },
  );
  await expectText(transcript(page), "Across the crash.");
  // The editor's files come from the server too.
  await page.locator(".line-insert").first().waitFor();
  await page.locator(".view-lines span:not(.mtk1)[class^=mtk]").first().waitFor();
  await composer(page).fill("Half typed");
  await stage.product.kill("SIGKILL");
  await expectText(page.getByRole("main"), "Offline.");
  await audit(page, "offline");
  crashed.open();
  await stage.product.revive();

  const key = region(page, "The task needs a key");
  await expectText(key, "never stored");
  expect(await page.getByRole("main").innerText()).not.toContain("Offline.");
  expect(await key.getByRole("link", { name: "save a key" }).count()).toBe(0);
  await audit(page, "wait-key");
  await field(key, "API key").fill(KEY);
  await button(key, "Resume").click();
  await expectText(region(page, "Delivered"), "proofloop/");
  const live = await transcript(page).innerText();
  expect(live.match(/\w+ the crash/g)).toEqual(["Before the crash", "Across the crash"]);
  expect(await page.content()).not.toContain(KEY);
  await page.reload();
  await expect.poll(() => transcript(page).innerText()).toBe(live);
  expect(await composer(page).inputValue()).toBe("Half typed");
});
