import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { startTelegram, type TelegramStandIn } from "@proofloop/engine/testing/telegram/index.ts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { FAST_TICK, fileItem } from "../support/autopilot.ts";
import { castAverages } from "../support/idea.ts";
import { useStage } from "../support/stage.ts";
import { SUM } from "../support/sum.ts";
import { phoneOf } from "../support/telegram.ts";
import { audit, button, expectText, field, region, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

let telegram: TelegramStandIn;
beforeAll(async () => {
  telegram = await startTelegram();
});
const stage = useStage(({ variables }) => ({ ...variables, ...telegram.variables, ...FAST_TICK }));
afterAll(() => telegram.close());
const { visit, tolerate } = useBrowser();

const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();

/** Opens a button's dialog, fills it by its labels and confirms it. */
async function fill(page, [opener, action], values) {
  await button(page, opener).click();
  const dialog = page.getByRole("alertdialog");
  for (const [label, value] of Object.entries(values)) await field(dialog, label).fill(value);
  await button(dialog, action).click();
  return dialog;
}

test("a project is opened, given an idea, followed on its dashboard and approved for main", async () => {
  tolerate(/status of 400/);
  const repo = temporaryRepository(SUM);
  git(repo, "checkout", "--quiet", "--detach");
  const page = await visit(stage.product, "/autopilot");
  await expectText(page.getByRole("main"), "No projects yet");
  await fill(page, ["New project", "Start"], { Repository: repo, "Main branch": "main", "Tokens a day": "2M" });
  await tab(page, "Settings");
  await field(page, "Checks").fill("node --test");
  await field(page, "Digest, as a cron line").fill("each morning");
  await button(page, "Save").click();
  await expectText(page.getByRole("form"), "is not a cron line");
  await field(page, "Digest, as a cron line").fill("0 7 * * *");
  await button(page, "Save").click();
  await expectText(page.getByRole("form"), "Saved.");
  await audit(page, "autopilot-settings");

  await tab(page, "Board");
  await expectText(page.getByRole("tabpanel"), "Nothing is planned");
  await button(page, "Pause project").click();
  await fill(page, ["Give an idea", "Hand it over"], { "Your idea": castAverages(stage.agents).idea.task });
  await expectText(page.getByRole("list", { name: "Being written" }), /idea-1\s+I want averages.*Pending/s);
  await button(page, "Resume project").click();
  for (const title of ["Make sum add", "Add up a list"]) await expectText(region(page, "Completed"), title);
  await expectText(region(page, "While you were away"), /Rolled back\s+item-3/);
  await expectText(region(page, "Completed"), /Average a list\s+item-3 · 1 revision\s+Proven/);
  const { description, checks } = fileItem(stage.agents, "users.sql");
  const title = "<b>Keep</b> the users";
  await fill(page, ["Add an item", "Add"], { Title: title, Description: description, "Pass criteria": checks[0] });
  await fill(page, ["Add an item", "Add"], { Title: "List the users", "Depends on": "Item-4" });
  await expectText(region(page, "Blocks"), `item-4 (${title}) waits for your review. It changes a schema`);
  await expectText(region(page, "Rates and spending"), /Verified without help\s+100%\s+3 of 3.*of 2M tokens/s);
  await audit(page, "autopilot-board");
  await button(page, "Mark as read").click();
  await region(page, "While you were away").waitFor({ state: "detached" });

  await region(page, "Completed").getByText("Average a list").click();
  await expectText(page.getByRole("dialog"), /covers R3.*caused a regression/s);
  await audit(page, "autopilot-item");
  await page.keyboard.press("Escape");
  await tab(page, "Agents");
  await expectText(region(page, "Build agent"), /Blocked\s+item-4.*Last heartbeat/s);
  await button(page, "Pause build").click();
  await expectText(region(page, "Build agent"), "Paused");
  await audit(page, "autopilot-agents");
  const agent = region(page, "Orchestrator agent");
  async function setUp(values) {
    await button(agent, "Set up").click();
    for (const [label, value] of Object.entries(values)) await field(page, label).fill(value);
    await button(page, "Save").click();
    await page.getByRole("alertdialog").waitFor({ state: "detached" });
    return (await stage.product.call(`GET /projects/${/autopilot\/([^?]+)/.exec(page.url())[1]}`)).settings.agents
      .orchestrator.pass;
  }
  expect(await setUp({})).toBeUndefined();
  const own = await setUp({ "Condition 2": 'action == "retry"', "Message if condition 2 fails": "Try again." });
  expect(own).toEqual([expect.anything(), { when: 'action == "retry"', message: "Try again." }]);
  expect(await setUp({ "Condition 1": "", "Condition 2": "" })).toBeUndefined();
  await tab(page, "Documents");
  await page
    .getByRole("row", { name: /spec-1/ })
    .getByRole("button")
    .click();
  await expectText(page.getByRole("dialog"), "Acceptance Criteria");
  await audit(page, "autopilot-spec");
  await page.keyboard.press("Escape");
  await tab(page, "Schedules");
  await fill(page, ["Add a schedule", "Add"], {
    Title: "Tidy up",
    "Cron line": "0 3 29 2 *",
    "Time zone": "Asia/Tokyo",
  });
  await expectText(page.getByRole("tabpanel"), "0 3 29 2 * in Asia/Tokyo");
  await tab(page, "QA");
  await expectText(page.getByRole("tabpanel"), /Bottleneck.*item-4.*QA report/s);
  await audit(page, "autopilot-qa");
  await tab(page, "Ticks");
  await expectText(page.getByRole("tabpanel"), "Nothing to decide");
  await audit(page, "autopilot-ticks");
  await tab(page, "Audit log");
  await field(page, "Topic").selectOption("branch");
  await field(page, "About").selectOption("item-3");
  await expect.poll(() => page.getByRole("row").count()).toBeLessThan(6);
  await expectText(page.getByRole("table"), "is rolled back");
  await audit(page, "autopilot-log");

  const { result } = await stage.product.call("GET /trpc/attention");
  expect(result.data.news.map(({ status }) => status)).toEqual(["awaiting_review"]);

  await (await fill(page, ["Approve 3 items", "Approve"], {})).waitFor({ state: "detached" });
  expect(git(repo, "ls-tree", "--name-only", "main")).toContain("mean.js");
  await region(page, "Blocks").getByRole("link").click();
  await expectText(
    page.getByRole("main"),
    /On autopilot, as item-4.*It changes a schema: users\.sql.*lets the autopilot merge/s,
  );
  await expectText(transcript(page), "Work handed in");
  await audit(page, "autopilot-task");
}, 240_000);

test("a Telegram account is paired from the settings, which say when the bot can't hear", async () => {
  const page = await visit(stage.product, "/settings#telegram");
  const section = region(page, "Telegram");
  await button(section, "Pair an account").click();
  const command = await section.getByText(/^\/start /).innerText();
  await audit(page, "telegram-code");
  phoneOf(telegram, 7).say(command);
  await expectText(section, "@account7");
  await section.getByRole("radio", { name: "Edits" }).click();
  await expectText(section, "each with a preview");
  telegram.trouble = "conflict";
  telegram.say(7, "/help");
  await expectText(section, "The bot can't hear.");
  await audit(page, "telegram-paired");
});
