import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls, memberOf, turnOf } from "../support/agents.ts";
import { ACCEPTS, APPROVES, type Line, plans, SIGNS_OFF, says, scene } from "../support/loop.ts";
import { gate, useStage } from "../support/stage.ts";
import { CHECKS, FIX, NEW_TEST, SUM } from "../support/sum.ts";
import { NARROW, WIDE } from "./chromium.ts";
import { audit, button, expectText, region, statusBar, submitTask, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit } = useBrowser();

const LONG_SUMMARY = `${"I read `sum.js` and its callers, and wrote a test for it. ".repeat(20)}The end.`;
const fails = (failures: string): Line => says("tester", "testsFailed", { failures });
const tries = (summary: string, ...first): Line => says("coder", "taskImplemented", { summary }, ...first);

test("a loop goes from the start page, through a replan, a refusal and a pause, to a proven change", async () => {
  const [held, resumed] = [gate(), gate()];
  const fixesOnceResumed: Line = [
    "coder",
    () => {
      held.open();
      return resumed.opened.then(() => calls(FIX, call("taskImplemented", { summary: "Turned the sign." })));
    },
  ];
  const { task } = stage.agents.cast(
    scene(
      plans("Make sum add", "Explain it in the README"),
      APPROVES,
      tries(LONG_SUMMARY, NEW_TEST, call("note", { text: "Tests run with <b>node</b>." })),
      fails("`sum(2, 3)` is <i>-1</i>."),
      tries("Looked again."),
      fails("It still is."),
      tries("Looked once more."),
      fails("No change."),
      plans("Turn the sign in `sum.js`"),
      SIGNS_OFF,
      APPROVES,
      fixesOnceResumed,
      says("tester", "testsPassed", { evidence: "node --test passes." }),
      ACCEPTS,
      SIGNS_OFF,
    ),
  );
  const page = await visit(stage.product);
  const [strip, team] = [region(page, "Team status"), region(page, "Team")];
  const members = team.getByRole("list", { name: "Members" });
  const tab = (name: string) => page.getByRole("tab", { name });
  const card = (name: string) => transcript(page).getByRole("article", { name });

  await page.getByRole("radio", { name: "Loop" }).check();
  await button(page, "Options").click();
  await audit(page, "loop-start");
  await submitTask(page, { task, repo: temporaryRepository(SUM) }, { "Checks, one to a line": CHECKS.join("\n") });

  await held.opened;
  await expectText(strip, /10 hand-offs\s+coder at work\s+0 of 1 task/);
  await expectText(members, /planner\s+claude\S+\s+Idle\s+2 turns\s+coder\s+claude\S+\s+At work\s+4 turns/);
  await expectText(
    team.getByRole("list", { name: "Tasks" }),
    /Task 3 · Current · iteration 1[\s\S]*Task 1 · Replaced · 3 failed iterations/,
  );
  await expectText(
    card("testsFailed of the tester").first(),
    /tester\s+coder[\s\S]*<i>-1<\/i>[\s\S]*Task 1 failed iteration 1/,
  );
  await expectText(card("Replan"), /engine\s+planner[\s\S]*not done after 3 iterations: Make sum add/);
  await expectText(card("Sign-off refused"), /engine\s+supervisor[\s\S]*node --test[\s\S]*adds/);
  expect(await card("taskImplemented").count()).toBe(3);
  await audit(page, "loop-board");

  await button(card("Sign-off refused"), "supervisor").click();
  await tab("Role").click();
  await expectText(team, /alone signs off[\s\S]*rejectTask\(gaps\) wakes coder/);
  await audit(page, "loop-role");
  await members.getByRole("button", { name: /^coder/ }).click();
  await tab("Memory and goals").click();
  await expectText(team, /Goals\s+Make sum add[\s\S]*Memory\s+Tests run with <b>node<\/b>/);
  expect(new URL(page.url()).search).toBe("?view=team&agent=coder&tab=memory");
  await tab("Interactions").click();
  await button(team, "Show all").click();
  expect(await team.getByRole("article").count()).toBe(7);

  await button(page, "Cancel the task").click();
  await expectText(strip, "coder stopped");
  await audit(page, "loop-cancelled");
  await button(region(page, "Cancelled"), "Resume").click();
  await expectText(strip, "coder at work");
  resumed.open();

  await expectText(strip, /supervisor signed off\s+1 of 1 task/);
  await expectText(region(page, "Ready for your review"), "Proven");
  await statusBar(page).getByTitle("Show the breakdown").click();
  await expectText(page.getByRole("table", { name: "By agent" }), /Planner[\s\S]*Supervisor[\s\S]*Coder[\s\S]*Tester/);
  await page.keyboard.press("Escape");
  await button(page, "Approve and deliver").click();
  await region(page, "Delivered").waitFor();
  await page.setViewportSize(NARROW);
  await tab("Team").click();
  await button(page, "Back to the whole team").click();
  await tab("Hand-offs").click();
  await audit(page, "loop-narrow");

  await page.setViewportSize(WIDE);
  await page.getByRole("link", { name: "History" }).click();
  await expectText(page.getByRole("row", { name: /Make sum add/ }), /Complete[\s\S]*Proven/);
});

test("a repository's own team gets stuck, is resumed, goes on from its snapshot, and runs again from its goal", async () => {
  const duo = {
    author: {
      subscribesTo: [],
      tools: [{ draft: { params: [{ name: "lines", type: "integer" }] } }, { ready: { params: [] } }],
    },
    editor: { subscribesTo: ["author.ready"], tools: [], closes: true },
  };
  const repo = temporaryRepository({ ...SUM, ".claude-looper/configuration.json": JSON.stringify({ duo }) });
  const author = [call("draft", { lines: 12 }), call("ready", {})];
  const { task } = stage.agents.cast({
    teammate: [(request) => (memberOf(request) === "author" ? calls(author[turnOf(request)]) : new Promise(() => {}))],
  });
  const page = await visit(stage.product);
  await page.getByRole("radio", { name: "Loop" }).check();
  await submitTask(page, { task, repo }, { Team: "duo", "Checks, one to a line": "true" });
  const stuck = region(page, "The team is stuck");
  await expectText(stuck, "Nobody is left to wake");
  await expectText(transcript(page).getByRole("article", { name: "draft of the author" }), /lines\s+12/);
  await audit(page, "loop-stuck");
  await button(stuck, "Resume").click();
  await expectText(region(page, "Team status"), "editor at work");

  const id = new URL(page.url()).pathname.split("/").at(-1);
  const snapshot = await (await stage.product.request(`/agent/task/${id}/loop`)).json();
  const carried = await stage.product.call("POST /agent/loops", { snapshot, repo });
  await page.goto(`${stage.product.url}/tasks/${carried.id}`);
  await expectText(transcript(page), /lines\s+12[\s\S]*from a snapshot, taken after 2 hand-offs\.\s+Editor/);

  await page.getByRole("link", { name: "History" }).click();
  await page
    .getByRole("button", { name: /^Run again/ })
    .first()
    .click();
  await button(page, "Run again").click();
  await stuck.waitFor();
  await expectText(region(page, "Team status"), /\b1 hand-off\b/);
});
