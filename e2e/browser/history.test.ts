import { readFileSync } from "node:fs";
import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls, KEY, submitWork } from "../support/agents.ts";
import { useStage } from "../support/stage.ts";
import { CHECKS, FIX_WITH_TEST, SUM } from "../support/sum.ts";
import { LAN_NAME, WAIT_MS } from "./chromium.ts";
import { alert, audit, button, expectText, field, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage(({ variables }) => ({ ...variables, PROOFLOOP_ALLOWED_HOSTS: LAN_NAME }));
const { visit, tolerate } = useBrowser({ notifies: true });

const link = (page, name) => page.getByRole("link", { name, exact: true });
const eventually = (read) => expect.poll(read, { timeout: WAIT_MS });
const expectTitles = (page, titles) => eventually(() => page.locator("tbody a").allInnerTexts()).toEqual(titles);
const start = (title, executor, body) =>
  stage.product.start({ task: stage.agents.cast({ executor }, title).task, workflow: "quick", checks: [], ...body });

const [FIX, FORMULA, WAITING] = ["The sum subtracts", "=SUM(A1) is shown, raw", "Rename the flag"];

test("the history is searched, filtered, charted and exported, and a task is run again", async () => {
  const repo = temporaryRepository(SUM);
  const ids = [
    await start(`# Bug\n\nHi team,\n**${FIX}**`, [FIX_WITH_TEST, submitWork()], { repo, checks: CHECKS }),
    await start(FORMULA, [submitWork()], { api_key: KEY, budget_limit: 500_000 }),
    await start(WAITING, [submitWork()], { repo, workflow: "task" }),
  ];
  await Promise.all(ids.map(stage.product.settled));
  const page = await visit(stage.product, "/history?verdict=nonsense&from=soon", { timezoneId: "Pacific/Kiritimati" });
  await expectTitles(page, [WAITING, FORMULA, FIX]);
  await expectText(region(page, "Charts"), /\$[\d.]+ for 3 tasks[\s\S]*1 proven/);
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await expectText(page.locator(":focus"), FORMULA);
  await audit(page, "history-list");
  const chart = page.getByRole("slider", { name: "Verdicts over time" });
  await chart.press("Home");
  await eventually(() => chart.getAttribute("aria-valuetext")).toMatch(/: no proofs$/);
  await chart.blur();

  await page.keyboard.press("/");
  await page.keyboard.type("SUM");
  await expectTitles(page, [FORMULA, FIX]);
  const download = page.waitForEvent("download");
  await link(page, "Export as CSV").click();
  expect(readFileSync(await (await download).path(), "utf8").split("\r\n")).toEqual([
    "\ufeffid,name,title,repo,status,verdict,model,tokensUsed,cost,createdAt",
    expect.stringContaining(`,"'${FORMULA}",,complete,`),
    expect.stringContaining(`,${FIX},${repo},complete,proven,`),
    "",
  ]);
  // Next writes the address again as it draws each change, so one that is still being drawn would undo the next.
  for (const [name, value] of Object.entries({ Repository: repo, Verdict: "proven", Date: "range" })) {
    await field(page, name).selectOption(value);
    await eventually(() => field(page, name).inputValue()).toBe(value);
  }
  await page.reload();
  await expectTitles(page, [FIX]);
  expect(await field(page, "Search").inputValue()).toBe("SUM");
  await field(page, "From").fill("2020-01-01");
  await field(page, "To").fill("2020-01-02");
  await expectText(page.getByRole("main"), "No task matches");
  await audit(page, "history-no-match");
  await button(page, "Clear filters").click();
  await expectTitles(page, [WAITING, FORMULA, FIX]);
  expect(await field(page, "Search").inputValue()).toBe("");

  await link(page, "Needs you: 1").click();
  await expectTitles(page, [WAITING]);
  await stage.product.answer(ids[2], "cancel");
  await expectText(page.getByRole("main"), "Nothing needs you");
  await page.goBack();

  await button(page, `Run again: ${FIX}`).click();
  await button(page, "Run again").click();
  await page.waitForURL(/tasks\//);
  const again = await stage.product.settled(new URL(page.url()).pathname.split("/").at(-1));
  expect(again).toMatchObject({ title: FIX, repo, status: "complete", proof: { verdict: "proven" } });
  const exported = await (await stage.product.request("/agent/tasks/export?verdict=proven")).text();
  expect(
    exported
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual([again.id, ids[0]]);
  expect(await stage.product.call("GET /agent/tasks?status=cancelled&q=flag")).toMatchObject({
    tasks: [{ id: ids[2] }],
  });
  expect(await stage.product.call("GET /agent/tasks?status=asleep")).toMatchObject({ httpStatus: 400 });

  // Single keys act in an editor that takes no text, and chords act everywhere.
  await page.locator(".monaco-editor .view-lines").last().click();
  await page.keyboard.press("?");
  await expectText(page.getByRole("dialog"), /Keyboard shortcuts[\s\S]*Command palette/);
  await page.keyboard.press("Escape");
  await page.locator(".monaco-editor :focus").waitFor({ state: "attached" });
  await page.keyboard.press("ControlOrMeta+k");
  await expectText(page.getByRole("option"), WAITING);
  await audit(page, "palette");
  await page.keyboard.type("flag rename");
  await eventually(() => page.getByRole("option").count()).toBe(1);
  await page.keyboard.press("Enter");
  await page.waitForURL(`**/tasks/${ids[2]}*`);

  await link(page, "History").click();
  await expectTitles(page, [FIX, WAITING, FORMULA, FIX]);
  tolerate(/net::ERR_|status of 503/);
  await stage.product.kill("SIGTERM");
  await expectText(alert(page), "This list may be out of date");
  await audit(page, "history-offline");
  await stage.product.revive();

  // The server has a key of its own, which a task that came with one must never fall back on.
  const keyless = await stage.product.call(`POST /agent/task/${ids[1]}/again`, {});
  expect(await stage.product.settled(keyless.id)).toMatchObject({ title: FORMULA, waiting: { kind: "key" } });
  await expectTitles(page, [FORMULA, FIX, WAITING, FORMULA, FIX]);
});

test("settings keep a default model, a repository and a theme", async () => {
  const repo = temporaryRepository(SUM);
  const page = await visit(stage.product, "/history");
  await button(page, "Command palette").click();
  await page.keyboard.type("settings repos");
  await page.keyboard.press("Enter");
  await button(page, "Add a repository").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Location").fill(`${repo}/none-such`);
  await field(dialog, "Checks, one to a line").fill("npm test\n\nnpm run lint");
  await button(dialog, "Save the repository").click();
  await expectText(dialog.getByRole("alert"), "none-such");
  await audit(page, "settings-repository");
  await field(dialog, "Location").fill(repo);
  await button(dialog, "Save the repository").click();
  await expectText(region(page, "Repositories"), `${repo} · 2 checks`);

  const prefer = (model) =>
    stage.product.request("/trpc/preferModel", { model }, { "content-type": "application/json" });
  expect(await (await prefer("xai/grok-4")).text()).toContain("Connect xai first");
  const model = page.getByRole("group", { name: "Your default model" });
  await field(model, "Model").click();
  await page.getByPlaceholder("Find a model").fill("anthropic/claude-haiku-4-5");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("contentinfo"), "anthropic/claude-haiku-4-5");
  expect(await stage.product.settled(await start("Idle", [submitWork()]))).toMatchObject({
    model: "anthropic/claude-haiku-4-5",
  });
  await audit(page, "settings");

  await page.emulateMedia({ colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await field(page, "Light").check();
  await page.reload();
  expect(await background()).toBe("rgb(255, 255, 255)");
  await field(page, "System").check();
  expect(await background()).toBe("rgb(15, 16, 18)");
  await button(page, `Edit ${repo}`).click();
  expect(await field(dialog, "Checks, one to a line").inputValue()).toBe("npm test\nnpm run lint");
  await page.keyboard.press("Escape");
  await button(page, `Remove ${repo}`).click();
  await button(page, `Edit ${repo}`).waitFor({ state: "detached" });

  tolerate(/Cross-Origin-Opener-Policy header has been ignored/);
  const lan = await visit({ loginUrl: stage.product.loginUrl.replace("127.0.0.1", LAN_NAME) }, "/settings");
  await expectText(region(lan, "Notifications"), "no notifications to a page on plain HTTP");
});

test("each wait and each ending is told once, however many tabs are open, and leads to its task", async () => {
  const page = await visit(stage.product, "/settings", { permissions: ["notifications"] });
  // A test can't see the desktop, so it keeps each notification that a page makes.
  await page.context().addInitScript(() => {
    window.shown = [];
    window.Notification = new Proxy(Notification, {
      construct: (Real, parts) => window.shown[window.shown.push(new Real(...parts)) - 1],
    });
  });
  await page.reload();
  await button(region(page, "Notifications"), "Turn on").click();
  await expectText(region(page, "Notifications"), "On in this browser");
  const other = await page.context().newPage();
  await Promise.all([other.waitForResponse(/attention/), other.goto(`${stage.product.url}/batches`)]);
  const tabs = [page, other];
  const told = async () =>
    (
      await Promise.all(
        tabs.map((tab) =>
          tab.evaluate(() =>
            shown.filter(({ tag }) => tag).map(({ title, body }) => `${title}: ${body.split(" · ")[0]}`),
          ),
        ),
      )
    )
      .flat()
      .sort();

  const ask = (question) => calls(call("ask", { question }));
  const id = await start("Ask twice", [ask("Which?"), ask("Sure?"), submitWork()]);
  const asked = "Ask twice: Needs input";
  await eventually(told).toEqual([asked]);
  await stage.product.answer(id, "message", { text: "That one." });
  await eventually(told).toEqual([asked, asked]);
  await stage.product.answer(id, "message", { text: "Yes." });
  await eventually(told).toContain("Ask twice: Complete");
  // By its second answer from now, each tab has acted on the first.
  await Promise.all(tabs.map((tab) => tab.waitForResponse(/attention/).then(() => tab.waitForResponse(/attention/))));
  expect(await told()).toEqual(["Ask twice: Complete", asked, asked]);

  const teller = (await other.evaluate(() => shown.length)) > 0 ? other : page;
  await teller.evaluate(() => shown.at(-1).dispatchEvent(new Event("click")));
  await teller.waitForURL(`**/tasks/${id}*`);
});
